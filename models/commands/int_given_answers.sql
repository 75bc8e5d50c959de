-- One row per answer as it was given, with its question: what the router reads when it is calibrated.
select
    collection,
    questions.task_class,
    question_id,
    given.model,
    questions.question,
    questions.options,
    questions.n_options,
    -- A value that the build set aside comes too, so that the policy knows to expect such.
    case when stated.answer_type is null then stated.given_type else questions.answer_type end as answer_type,
    questions.scale,
    questions.tolerance,
    questions.category,
    questions.system,
    questions.has_both_orders,
    {
        'model': given.model,
        'answer': given.answer,
        'swapped_answer': given.swapped_answer,
        'answer_key': given.given_key,
        'confidence': given.confidence,
        'status': case when given.is_error then 'error' end
    } as given_answer
from {{ ref('stg_answers') }} as given
inner join {{ ref('int_questions') }} as questions using (collection, question_id)
inner join {{ ref('stg_questions') }} as stated using (collection, question_id)
