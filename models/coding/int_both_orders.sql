-- One row per answer and gold, in the task classes that have both orders: its two verdicts, and what they come to.
-- The key of a question is negative under its first gold, as in int_asked.
-- depends_on: {{ ref('int_order_functions') }}
with questions as (
    select * from {{ ref('int_questions') }}
    where has_both_orders
),

texts as (
    select * from {{ ref('int_coded_texts') }}
    semi join questions using (question_key)
),

pairs as (
    select
        collection,
        questions.task_class,
        question_id,
        answers.model,
        questions.question_key * versions.sign as question_key,
        questions.options,
        questions.n_options,
        if(versions.sign = 1, questions.golds, questions.first_golds) as golds,
        answers.swapped_answer is null as lacks_swap,
        given.answer_key,
        given.final_answer,
        swapped.answer_key as swapped_key,
        swapped.final_answer as swapped_final_answer
    from {{ ref('stg_answers') }} as answers
    inner join questions using (collection, question_id)
    inner join {{ gold_versions() }} using (is_regraded)
    -- Every answer has its text. int_graded_answers says why this is a left join all the same.
    left join texts as given
        on
            questions.question_key = given.question_key
            and answers.answer is not distinct from given.text
            and answers.given_key is not distinct from given.given_key
    left join texts as swapped
        on
            questions.question_key = swapped.question_key
            and answers.swapped_answer = swapped.text
            and swapped.given_key is null
    where not answers.is_error
),

joined as (
    {{ both_orders('pairs') }}
)

select
    collection,
    task_class,
    question_id,
    question_key,
    model,
    lacks_swap,
    candidates,
    verdict,
    restated,
    joint_key,
    joint_grade
from joined
