-- One row per question or statement whose id is in mixed_ids.
-- A statement that spans several rows appears again at its last row, because by then its id may have turned up in a
-- second task.
with turns as (
    select id, task, number, number as turn, null as line, false as is_new, null as named from questions
    union all
    select own.id, own.task, own.number, unnest(list_distinct([own.number, own.last_number])), own.line, true, named.number
    from statements as own
    left join questions as named on named.question_id = own.id
    where own.record is null
)

select * from turns semi join mixed_ids using (id)
order by id, turn
