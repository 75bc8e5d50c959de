-- One row per set of a panel's questions and 64-bit word of that set.
-- A row with a model holds that member's replicated cells under protocol coding. A row with a ranking holds the
-- questions of one quintile.
with slots as (
    select
        collection,
        question_id,
        slot
    from {{ ref('int_question_slots') }}
),

own_rankings as (
    select * from {{ ref('int_panel_rankings') }}
    where not is_pool
),

strata as (
    {{ stratified(ref('int_panel_questions'), 'own_rankings') }}
)

select
    collection,
    cells.task_class,
    cells.panel,
    cells.model,
    {{ word_of('slots.slot') }} as word,
    {{ pack('cells.n_mates_protocol > 0', 'slots.slot') }} as bits
from {{ ref('int_panel_cells') }} as cells
inner join slots using (collection, question_id)
where cells.status = 'graded' and cells.n_members > 1
group by all
union all by name
select
    collection,
    strata.task_class,
    strata.panel,
    strata.ranking,
    strata.quintile,
    {{ word_of('slots.slot') }} as word,
    {{ pack('true', 'slots.slot') }} as bits
from strata
inner join slots using (collection, question_id)
group by all
