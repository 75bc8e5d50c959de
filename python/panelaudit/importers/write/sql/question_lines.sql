-- One row per question in a range, new or stored: its line of JSON, and the stored row if there is one.
with settled as (
    select *, case when json_array_length(gold) = 1 then gold[2:-2] else gold end as one_or_several from kinds
)

select concat(
    '{"question_id": ', to_json(question_id),
    text_member('task_class', settled.task_class),
    text_member('question', case when $has_question then text end),
    text_member('output', case when $has_others then output end),
    text_member('output_a', case when $has_others then output_a end),
    text_member('output_b', case when $has_others then output_b end),
    text_member('reference', case when $has_others then reference end),
    coalesce(json_member('options', settled.options), json_member('n_options', settled.n_options)),
    json_member('gold', one_or_several),
    case when one_or_several is not null then $gold_mark end,
    text_member('category', category),
    json_member('difficulty', difficulty),
    text_member('twin_id', twin_id),
    text_member('group_id', group_id),
    text_member('system', system),
    text_member('system_a', system_a),
    text_member('system_b', system_b),
    json_member('scale', settled.scale),
    json_member('position', position),
    -- This is what a later import that appends needs to find the question again.
    json_member('origin', case
        when record is not null then concat(
            '{"tool": ', to_json(tool), text_member('task', task), text_member('id', id),
            nullable_member('content', content), text_member('record', record), nullable_member('gold_key', gold_key), '}'
        )
        when task != '' or id != question_id then concat('{"task": ', to_json(task), text_member('id', id), '}')
    end),
    json_member('metadata', case when $has_others then metadata end),
    text_member('answer_type', settled.answer_type),
    json_member('tolerance', settled.tolerance),
    '}', chr(10)
) as line, stored
from named_questions
inner join asked on question = number
inner join settled using (kind)
left join positions using (number)
where (run > 0) = $are_new and number between $first and $last
order by number
