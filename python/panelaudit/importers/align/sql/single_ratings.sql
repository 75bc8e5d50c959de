-- One row per question and rater: the rating that is kept, and whether another must be compared with it.
select own.*, again.text as again, again.run as again_run, again.line as again_line
from stated_ratings as own
left join chosen_ratings on kept = own.position
left join stated_ratings as again on again.position = chosen_ratings.again
where kept is not null or own.position in (select position from rated where not differs)
