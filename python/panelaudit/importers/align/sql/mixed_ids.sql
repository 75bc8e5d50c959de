-- One row per id that comes both with a task and without.
with stated as not materialized (
    select id, task from statements where record is null
    union all
    select id, task from questions
)

select id from stated
where $may_share_ids and (select min(task) = '' and max(task) != '' from stated)
group by id
having min(task) = '' and max(task) != ''
