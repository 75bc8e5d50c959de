-- One row per item and judge, in the user's own words. Each row repeats the item's texts, so a very large task class
-- of models that answer questions is left to answer_grid.
with wanted as (
    {{ judging_models(ref('model_summary'), ref('questions'), ref('panel_members')) }}
    union
    select
        collection,
        task_class,
        model
    from {{ ref('model_summary') }}
    qualify
        sum(n_graded + n_error + n_unparsed + n_unresolved + n_unlabelled) over (partition by collection, task_class)
        <= 1000000
),

items as (
    select
        *,
        {{ label_text('questions') }} as label
    from {{ ref('questions') }} as questions
)

select
    collection,
    task_class,
    question_id,
    model as judge,
    case
        when answers.grade not in ('error', 'unparsed')
            then coalesce({{ known_answer('answers.answer_key', 'items') }}, answers.final_answer, answers.answer)
    end as verdict,
    items.label,
    answers.is_correct as is_right,
    answers.grade,
    answers.confidence,
    coalesce(answers.explanation, {{ if_it_says_more('answers.answer', "coalesce(verdict, '')") }})
        as explanation,
    items.system,
    items.category,
    items.question,
    items.output,
    items.output_a,
    items.output_b,
    items.reference,
    items.system_a,
    items.system_b
from {{ ref('answer_grid') }} as answers
semi join wanted using (collection, task_class, model)
inner join items using (collection, task_class, question_id)
