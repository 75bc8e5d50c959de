-- One row per thing that a review could settle, by its kind. Within a kind, a lower priority is offered first.
with questions as (
    select
        collection,
        question_id,
        questions.* exclude (collection, question_id),
        stored.golds as stored_golds
    from {{ ref('questions') }} as questions
    inner join {{ ref('stg_questions') }} as stored using (collection, question_id)
    where not questions.is_left_out
),

members as (
    select distinct
        collection,
        task_class,
        model
    from {{ ref('panel_members') }}
),

-- A gold that any panel upholds may hide an error, so it can be drawn even if other models dispute it.
upheld as (
    select
        collection,
        question_id
    from {{ ref('answer_grid') }}
    inner join {{ ref('panel_members') }} using (collection, task_class, model)
    where is_correct
    group by collection, question_id, panel, n_members
    having 2 * count(*) >= n_members
),

disputed as (
    select * from {{ ref('suspect_gold') }}
    anti join upheld using (collection, question_id)
),

candidates as (
    select
        collection,
        question_id,
        'suspect_gold' as kind,
        rank as priority
    from {{ ref('suspect_gold') }}
    union all by name
    select
        collection,
        question_id,
        'random_gold' as kind
    from questions
    anti join disputed using (collection, question_id)
    where is_ranked
    union all by name
    -- An unresolved answer of a panel member can hold up a verdict, so it comes first.
    select
        collection,
        question_id,
        'unresolved' as kind,
        model,
        grid.answer,
        (members.model is null)::integer as priority
    from {{ ref('answer_grid') }} as grid
    left join members using (collection, task_class, model)
    where grid.grade = 'unresolved'
    union all by name
    -- No answer is read here: the sample and its labels must not depend on what the models said.
    -- What one reviewer could not tell may go to another, with the other things that have a review.
    select
        collection,
        question_id,
        'unlabelled' as kind
    from questions
    where ({{ waits_for_label() }}) or (is_disputed and n_ratings = 0)
)

select
    candidates.*,
    questions.task_class,
    questions.question,
    questions.options,
    questions.n_options,
    questions.has_fixed_options,
    questions.scale,
    questions.gold,
    {{ gold_names('questions') }} as gold_names,
    questions.stored_golds,
    (collection, question_id, coalesce(candidates.model, '')) in (
        select (collection, question_id, coalesce(model, '')) from {{ ref('stg_reviews') }}
        where not is_blank
    ) as is_reviewed
from candidates
inner join questions using (collection, question_id)
where kind not like '%_gold' or (questions.gold is not null and not questions.is_regraded)
