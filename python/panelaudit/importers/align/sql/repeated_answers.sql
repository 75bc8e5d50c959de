-- One row per answer that shares its question, model and order with another. Repeats are sorted together.
with repeated as (
    select question, model, is_swapped, min(position) filter (where run > 0) as first
    from answers
    where question in (select question from answered where is_suspect)
    group by all
    having count(*) > 1
)

select question, model, is_swapped, position, is_error, hash(answers.text) as said, answers.run, answers.line, id
from answers
inner join repeated using (question, model, is_swapped)
inner join questions on number = question
order by first, position
