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

suspects as (
    select
        question_id,
        suspects.rank
    from main.suspect_gold as suspects
    inner join questions using (question_id)
    anti join (select * from reviewed where model is null) using (question_id)
    where suspects.collection = $collection and questions.gold is not null and not questions.is_regraded
),

-- A gold that any panel upholds may hide an error, so it can be drawn even if other models dispute it.
disputed as (
    select question_id from main.suspect_gold
    where collection = $collection
    except
    select question_id from main.answer_grid
    inner join main.panel_members using (collection, task_class, model)
    where collection = $collection and is_correct
    group by question_id, panel, n_members
    having 2 * count(*) >= n_members
    union
    (
        select question_id from suspects
        order by rank, md5($seed::varchar || ':' || question_id)
        limit $n_suspects
    )
),

candidates as (
    select
        'suspect_gold' as kind,
        question_id,
        null as model,
        rank as priority
    from suspects
    union all by name
    select
        'random_gold' as kind,
        question_id,
        0 as priority
    from questions
    anti join disputed using (question_id)
    where gold is not null and is_ranked and not is_regraded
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

-- The two kinds of gold are shuffled together.
select *
from offered
inner join questions using (question_id)
where place <= $limits[list_position($kinds, kind)] or place = 1
order by
    greatest(2, list_position($kinds, kind)),
    case when kind like '%_gold' then md5($seed::varchar || ':row:' || question_id) end,
    place
