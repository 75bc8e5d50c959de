-- One row per question whose first statement left something out: each field as it was first stated later.
with filling as (
    select links.question as number, new.number as turn, new.* exclude (number) replace (nullif(new.task, '') as task)
    from links
    inner join statements as new using (number)
    inner join questions as old on old.number = links.question
    where $fills_in and (
        (old.task = '' and new.task != '')
        or (old.text is null and new.text is not null)
        or (old.output is null and new.output is not null)
        or (old.output_a is null and new.output_a is not null)
        or (old.output_b is null and new.output_b is not null)
        or (old.reference is null and new.reference is not null)
        or (old.options is null and new.options is not null)
        or (old.n_options is null and new.n_options is not null)
        or (old.task_class is null and new.task_class is not null)
        or (old.category is null and new.category is not null)
        or (old.difficulty is null and new.difficulty is not null)
        or (old.twin_id is null and new.twin_id is not null)
        or (old.group_id is null and new.group_id is not null)
        or (old.system is null and new.system is not null)
        or (old.system_a is null and new.system_a is not null)
        or (old.system_b is null and new.system_b is not null)
        or (old.answer_type is null and new.answer_type is not null)
        or (old.tolerance is null and new.tolerance is not null)
        or (old.scale is null and new.scale is not null)
        or (old.gold_cell is null and new.gold_cell is not null)
        or (old.metadata is null and new.metadata is not null)
        or (old.record is null and new.record is not null)
        or (old.content is null and new.content is not null)
        or (old.gold_key is null and new.gold_key is not null)
    )
)

select
    number,
    arg_min(columns(* exclude (number, turn, run, line, tool, id, gold, question_id, stored, n_rows, last_number)), turn)
from (
    select *, -2 as turn from additions
    union all by name
    select *, -1 as turn from contents
    union all by name
    from filling
)
group by number
