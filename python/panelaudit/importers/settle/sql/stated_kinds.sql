-- One row per kind of question, which goes by the number of its first. A question that names no task class joins
-- the collection's, if that has only one.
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
