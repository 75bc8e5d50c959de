-- One row per id of the present run that is only a position: its first statement, and the batch that it is in.
select
    number, id, task, task_class, record, content, gold_key,
    (row_number() over (order by number) - 1) // $batch_size as batch
from statements
where number in (select min(number) from statements where record is not null group by task, id)
order by number
