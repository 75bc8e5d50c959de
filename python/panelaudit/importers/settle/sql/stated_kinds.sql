-- One row per kind of question, numbered by its first question.
-- Questions are of one kind if they agree in every field of described_questions but `number` and `is_blank`. A question
-- that names no task class takes the collection's, if that has only one.
with
grouped as (
    select min(number) as kind, count(*) as n, columns(* exclude (number, is_blank))
    from described_questions
    group by all
),

stored as (
    select case when count(distinct task_class) = 1 then min(task_class) end as only_class from grouped
    where not is_new
)

select grouped.* replace (coalesce(task_class, only_class, $default) as task_class), task_class as stated_class
from grouped, stored
