-- One row per pair of a new question and an unclaimed earlier one that has the same record or id.
with
new as (select * from questions where run = $run and record is not null),

old as (
    select * from questions
    where run < $run and number not in (select question from claims where run = $run)
),

alike as (
    select new.number, old.number as old_number, true as is_same_record from new inner join old using (task, record)
    union all
    select new.number, old.number, false from new inner join old using (task, id)
)

select
    new.number, new.id, new.text, new.options, new.line,
    is_same_record or new.content = old.content as is_same,
    old_number, old.text as old_text, old.options as old_options, old.run as old_run, old.line as old_line
from alike
inner join new using (number)
inner join old on old.number = old_number
order by not is_same_record, new.number, old_number
