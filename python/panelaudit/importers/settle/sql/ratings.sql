-- One row per rating of the collection, spelled as it is stored.
select question, run, rater, spelling as text
from described_ratings as own
inner join rating_spellings as known
    on own.text = known.text
    and own.task_class = known.task_class
    and own.options is not distinct from known.options
    and own.n_options is not distinct from known.n_options
    and own.scale is not distinct from known.scale
where run > 0 and spelling is not null
union all
select question, run, rater, text from single_ratings
where run <= 0
