-- One row per question, with how the whole population did on it.
with counts as (
    select
        collection,
        question_id,
        count(is_correct) as n_graded,
        count(*) filter (where is_correct) as n_correct,
        count(*) filter (where grade = 'refused') as n_refused,
        count(*) filter (where grade = 'unlabelled') as n_unlabelled
    from {{ ref('answer_grid') }}
    group by collection, question_id
)

select
    collection,
    questions.task_class,
    question_id,
    stated.question,
    questions.is_choice,
    questions.options,
    questions.n_options,
    questions.has_fixed_options,
    questions.golds as gold,
    questions.category,
    questions.difficulty,
    questions.twin_id,
    coalesce(counts.n_graded, 0) as n_graded,
    coalesce(counts.n_correct, 0) as n_correct,
    coalesce(counts.n_refused, 0) as n_refused,
    -- A supplied refusal does not make a labelled question of one whose other answers nobody graded.
    coalesce(counts.n_graded > if(counts.n_unlabelled > 0, counts.n_refused, 0), false) as is_ranked,
    questions.is_regraded,
    questions.is_left_out,
    questions.group_id,
    questions.system,
    questions.answer_type,
    questions.tolerance,
    questions.scale,
    questions.n_ratings,
    questions.is_disputed,
    stated.metadata,
    questions.position,
    stated.output,
    stated.output_a,
    stated.output_b,
    stated.reference,
    questions.system_a,
    questions.system_b
from {{ ref('stg_questions') }} as stated
inner join {{ ref('int_questions') }} as questions using (collection, question_id)
left join counts using (collection, question_id)
