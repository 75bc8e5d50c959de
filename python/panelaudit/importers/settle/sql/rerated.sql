-- One row per stored rating whose rater rates the question again in this import.
select
    own.task_class, own.options, own.n_options, own.scale, again, again_run, again_line,
    id, rater, own.text, own.run, own.line
from described_ratings as own
inner join questions on number = question
where again is not null and own.run <= 0
order by question, rater
