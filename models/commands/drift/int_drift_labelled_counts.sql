-- One row per figure that needs labels, and side: its counts by unit of questions.
-- panelaudit.stats.drift says what the five counts of each metric are.
{% set test = 'task_class, is_paired, metric, panel, models' %}

with panel_units as (
    select
        units.*,
        asked.panel,
        {{ is_unanimously_wrong('asked') }}::integer as is_unanimously_wrong,
        asked.n_replicated_protocol as n_replicated,
        asked.k_replicated_protocol as k_replicated,
        asked.n_members - n_replicated as n_unreplicated,
        asked.n_correct - k_replicated as k_unreplicated
    from {{ ref('int_drift_panel_questions') }} as asked
    inner join
        {{ ref('int_drift_units') }} as units
        on asked.collection = units.side and asked.question_id = units.question_id
    where needs_labels and asked.status = 'graded'
    qualify not is_paired or count(*) over (partition by is_paired, asked.panel, units.question_id) = 2
),

-- In a paired test an answer counts only where the other side has it graded too.
answer_units as (
    select
        units.*,
        grid.model,
        (not grid.is_correct)::integer as is_missed
    from {{ ref('int_drift_grids') }} as grid
    inner join
        {{ ref('int_drift_units') }} as units
        on grid.collection = units.side and grid.question_id = units.question_id
    where needs_labels and grid.is_correct is not null
    qualify not is_paired or count(*) over (partition by is_paired, grid.model, units.question_id) = 2
),

counts as (
    select
        task_class,
        is_paired,
        'accuracy' as metric,
        null::varchar as panel,
        [model] as models,
        side,
        unit,
        [count(*), sum(1 - is_missed), 0, 0, 0] as unit_counts
    from answer_units
    group by task_class, is_paired, model, side, unit
    union all
    select
        a.task_class,
        a.is_paired,
        'phi' as metric,
        null as panel,
        [model_a, model_b] as models,
        a.side,
        a.unit,
        [count(*), sum(a.is_missed), sum(b.is_missed), sum(a.is_missed * b.is_missed), 0] as unit_counts
    from answer_units as a
    inner join {{ ref('int_drift_pairs') }} as pairs on a.task_class = pairs.task_class and a.model = model_a
    inner join answer_units as b
        on a.is_paired = b.is_paired and a.side = b.side and a.question_id = b.question_id and b.model = model_b
    group by a.task_class, a.is_paired, model_a, model_b, a.side, a.unit
    union all
    select
        task_class,
        is_paired,
        'unanimous_error' as metric,
        panel,
        models,
        side,
        unit,
        [count(*), sum(is_unanimously_wrong), 0, 0, 0] as unit_counts
    from panel_units
    inner join {{ ref('int_drift_seats') }} using (task_class, panel)
    where len(models) > 1
    group by all
    union all
    select
        task_class,
        is_paired,
        'lift' as metric,
        panel,
        models,
        side,
        unit,
        [count(*), sum(n_replicated), sum(k_replicated), sum(n_unreplicated), sum(k_unreplicated)] as unit_counts
    from panel_units
    inner join {{ ref('int_drift_seats') }} using (task_class, panel)
    where len(models) > 1
    group by all
)

select
    {{ test }},
    null::varchar as label,
    side,
    flatten(list(([unit] || unit_counts)::bigint[])) as counts
from counts
group by {{ test }}, side
