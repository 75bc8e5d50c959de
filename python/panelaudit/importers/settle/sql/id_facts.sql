-- One row, which says whether tasks share ids, and whether ids may clash even with the task as a prefix.
with shared as (
    select id from questions
    where (select min(task) != max(task) from questions)
    group by id
    having min(task) != max(task)
)

select
    n_shared > 0 as is_shared,
    is_shared or min(run) != max(run) or count(record) not in (0, count(*)) or count(question_id) > 0 as may_clash
from (select count(*) as n_shared from shared)
left join questions on true
group by n_shared
