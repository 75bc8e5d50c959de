-- One row per reviewer overall (panel is null), and per reviewer and ladder row for its replicated cells.
{% set stratum = 'collection, task_class, reviewer, grader, panel, is_pool, ranking, quintile' %}

with reviews as (
    select
        collection,
        questions.task_class,
        question_id,
        reviews.reviewer,
        reviews.grader,
        reviews.model,
        reviews.grade,
        -- A review that gives a different gold and no status means that the first gold is wrong.
        coalesce(reviews.gold_status, if(
            not list_has_any({{ standard_golds('reviews.golds', 'questions') }}, first_golds), 'wrong', 'ok'
        )) as gold_status
    from {{ ref('stg_reviews') }} as reviews
    inner join {{ ref('int_questions') }} as questions using (collection, question_id)
),

compared as (
    select
        reviews.*,
        grid.first_grade
    from reviews
    left join {{ ref('answer_grid') }} as grid using (collection, question_id, model)
),

reviewed_questions as (
    select * from {{ ref('int_panel_questions') }}
    where n_replicated_protocol > 0 and (collection, question_id) in (select (collection, question_id) from reviews)
),

strata as (
    {{ stratified('reviewed_questions', ref('int_panel_rankings')) }}
),

-- A review counts once in a stratum, even where several panels of a pool share its answer.
in_strata as (
    select
        compared.*,
        strata.reported_as as panel,
        strata.is_pool,
        strata.ranking,
        strata.quintile,
        count(*) filter (where not cells.is_correct) as n_wrong_cells
    from strata
    inner join {{ ref('int_panel_cells') }} as cells using (collection, panel, question_id)
    inner join compared using (collection, question_id)
    where cells.n_mates_protocol > 0 and (compared.model is null or compared.model = cells.model)
    group by all
),

scoped as (
    select * from in_strata
    union all by name
    select * from compared
),

counted as (
    select
        {{ stratum }},
        count(*) filter (where {{ is_graded('first_grade') }}) as n_reviewed,
        count(*) filter (where grade = first_grade) as n_agreed,
        count(*) filter (where grade = 'correct' and first_grade in ('incorrect', 'refused')) as n_turned_correct,
        count(*) filter (where grade != 'correct' and first_grade = 'correct') as n_turned_incorrect,
        count(model) - n_reviewed as n_without_first_grade,
        count(*) filter (where model is null) as n_gold_reviewed,
        count(*) filter (where model is null and gold_status = 'disputed') as n_gold_disputed,
        count(*) filter (where model is null and gold_status = 'wrong') as n_gold_wrong,
        coalesce(sum(n_wrong_cells) filter (where model is null and gold_status != 'ok'), 0) as n_doubted_cells
    from scoped
    group by {{ stratum }}
),

ladder as (
    select * from {{ ref('lift_ladder') }}
    where coding = 'protocol'
)

select
    counted.* exclude (n_doubted_cells),
    {{ rate_columns('agreed', 'n_agreed', 'n_reviewed') }},
    {{ rate_columns('turned_correct', 'n_turned_correct', 'n_reviewed') }},
    ladder.n_replicated,
    ladder.k_replicated,
    (ladder.k_replicated + counted.n_doubted_cells)::bigint as k_replicated_max
from counted
left join ladder using (collection, task_class, panel, ranking, quintile)
order by collection, task_class, reviewer, panel nulls first, ranking, quintile
