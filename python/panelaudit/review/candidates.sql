-- What a review could settle, each kind in the order in which it is offered, up to its limit.
with questions as (
    select
        question_id,
        questions.task_class,
        questions.question,
        questions.options,
        questions.n_options,
        questions.gold,
        questions.is_ranked,
        questions.is_regraded,
        stored.golds as stored_golds
    from main.questions as questions
    inner join staging.stg_questions as stored using (collection, question_id)
    where collection = $collection and list_contains($task_classes, questions.task_class) and not questions.is_left_out
),

reviewed as (
    select
        question_id,
        model
    from staging.stg_reviews
    where collection = $collection and not $include_reviewed
),

-- An unresolved answer of a panel member can hold up a verdict, so it comes first.
members as (
    select distinct
        task_class,
        model
    from main.panel_members
    where collection = $collection
),

candidates as (
    select
        'suspect_gold' as kind,
        question_id,
        null as model,
        suspects.rival_models as models,
        suspects.rival_answer as answer,
        suspects.rival_key as answer_key,
        suspects.n_graded,
        suspects.rank as priority
    from main.suspect_gold as suspects
    inner join questions using (question_id)
    where suspects.collection = $collection and questions.gold is not null and not questions.is_regraded
    union all by name
    select
        'unresolved' as kind,
        question_id,
        grid.model,
        grid.answer,
        (members.model is null)::integer as priority
    from main.answer_grid as grid
    semi join questions using (question_id)
    left join members on grid.task_class = members.task_class and grid.model = members.model
    where grid.collection = $collection and grid.grade = 'unresolved'
    union all by name
    -- No answer is read here: the sample and its labels must not depend on what the models said.
    select
        'unlabelled' as kind,
        question_id,
        0 as priority
    from questions
    where gold is null and not is_ranked
),

offered as (
    select
        candidates.*,
        count(*) over (partition by kind) as n_available,
        row_number() over (
            partition by kind order by priority, md5($seed::varchar || ':' || candidates.question_id), candidates.model
        ) as place
    from candidates
    anti join reviewed on candidates.question_id = reviewed.question_id and candidates.model is not distinct from reviewed.model
)

select *
from offered
inner join questions using (question_id)
where place <= $limits[list_position($kinds, kind)] or place = 1
order by list_position($kinds, kind), place
