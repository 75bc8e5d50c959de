-- One row per judge and question with its readable answer, in the task classes with fixed options or a scale.
-- A judge is a model or a panel. `said` is a label, and null for a refusal; on a scale there is a `score` instead.
with answers as (
    select
        collection,
        question_id,
        model as judge,
        false as is_panel,
        answer_key,
        is_correct
    from {{ ref('answer_grid') }}
    where grade not in ('error', 'unparsed')
    union all
    select
        collection,
        question_id,
        panel as judge,
        true as is_panel,
        answer_key,
        is_right as is_correct
    from {{ ref('int_panel_questions') }}
)

select
    collection,
    questions.task_class,
    question_id,
    answers.judge,
    answers.is_panel,
    case when questions.has_fixed_options then answers.answer_key end as said,
    case when questions.scale is not null then rules.score_of(answers.answer_key) end as score,
    answers.is_correct,
    questions.gold as golds,
    questions.group_id,
    questions.scale,
    questions.tolerance,
    questions.n_ratings
from answers
inner join {{ ref('questions') }} as questions using (collection, question_id)
where questions.has_fixed_options or (questions.scale is not null and answers.answer_key is not null)
