-- One row per question and rater.
select question, rater, min(position) as position, min(text) != max(text) as differs
from stated_ratings
group by all
