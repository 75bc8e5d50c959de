-- One row per answer of one task class, numbered for the arrays.
-- The questions are shuffled by the seed with each group kept together, and the first half is used for choosing. Equal
-- keys within a question share a number, and the numbers follow the order of the tie-break.
select
    answers.* exclude (collection, task_class, question_id, group_id, golds, scale) replace (
        list_position($models, model) - 1 as model,
        coalesce(score, 'nan') as score,
        coalesce(score_offset, 'nan') as score_offset,
        coalesce(tolerance, 0) as tolerance
    ),
    (dense_rank() over (order by md5($seed::varchar || ':' || coalesce(group_id, question_id))))::integer as unit,
    (dense_rank() over (order by md5($seed::varchar || ':' || coalesce(group_id, question_id)), question_id) - 1)::integer
        as place,
    if(
        answers.answer_key is null, -1, dense_rank() over (order by question_id, md5(question_id || answers.answer_key)) - 1
    )::integer as key_number,
    coalesce({{ has_other_gold('answers', 'commonest') }}, false) as is_other,
    coalesce({{ gives_commonest('answers', 'commonest') }}, false) as gives_commonest
from int_labelled_answers as answers
left join commonest on true
where collection = $collection and task_class = $task_class
