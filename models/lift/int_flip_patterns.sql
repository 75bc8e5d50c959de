-- One row per ladder row and effect of flipping one model-given grade, with the number of such answers.
-- An answer that several panels of a pool share flips in all of them at once.
with cells as (
    select
        questions.*,
        cells.model,
        case when cells.is_correct then -1 else 1 end as change,
        cells.n_mates_protocol > 0 as is_replicated
    from {{ ref('int_panel_cells') }} as cells
    inner join {{ ref('int_panel_questions') }} as questions using (collection, panel, question_id)
    where cells.grader = 'model'
),

strata as (
    {{ stratified('cells', ref('int_panel_rankings')) }}
),

answers as (
    select
        collection,
        task_class,
        reported_as,
        ranking,
        quintile,
        sum(case when is_replicated then change else 0 end)::integer as replicated_change,
        sum(case when is_replicated then 0 else change end)::integer as unreplicated_change
    from strata
    group by collection, task_class, reported_as, ranking, quintile, question_id, model
)

select
    collection,
    task_class,
    reported_as as panel,
    'protocol' as coding,
    ranking,
    quintile,
    replicated_change,
    unreplicated_change,
    count(*) as n_answers
from answers
group by all
