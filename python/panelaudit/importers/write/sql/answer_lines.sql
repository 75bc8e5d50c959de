-- One row per new answer to a range of questions: its line of JSON. Within a question, the models go by name.
-- Where it has an explanation, that belongs between the head and the tail. Otherwise the head is the whole line.
with
openings as (
    select number as question, '{"question_id": ' || to_json(question_id) as opening from named_questions
),

namings as (
    select model, row_number() over (order by name) as turn, text_member('model', name) || ', "answer": ' as naming
    from models
),

parts as (
    select
        question, turn, explanation,
        concat(
            json_member('metadata', metadata),
            case when is_error then ', "status": "error"' end,
            case when has_swapped then nullable_member('swapped_answer', swapped_answer) end,
            text_member('swapped_reply', swapped_reply),
            '}', chr(10)
        ) as ending,
        concat(
            opening, naming,
            coalesce(to_json(answer)::varchar, 'null'),
            text_member('grade', grade),
            text_member('grader', grader),
            json_member('confidence', confidence),
            text_member('answer_key', answer_key),
            text_member('reply', reply),
            case when explanation is null then ending else json_member('explanation', '') end
        ) as head
    from kept
    inner join openings using (question)
    inner join namings using (model)
    where question between $first and $last
)

select head, explanation.start, explanation.n_bytes, case when explanation is not null then ending end as tail
from parts
order by question, turn
