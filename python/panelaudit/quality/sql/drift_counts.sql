-- The counts behind each figure, by unit of questions, as panelaudit.stats.drift reads them.
{% set max_units, max_all_pairs, max_pairs = 1000, 500, 2000 %}
{% set test = 'task_class, is_paired, metric, panel, models' %}

-- One row per comparison, side and question. Shared questions are held against themselves, new ones against
-- the whole baseline. Past a thousand, questions are drawn in equal blocks.
create table units as
with compared as (
    select task_class, true as is_paired, side, question_id
    from placed_questions
    where is_compared and is_shared
    union all
    select task_class, false, side, question_id
    from placed_questions
    where is_compared and (side = 'baseline' or not is_shared)
),

sizes as (
    select
        task_class,
        is_paired,
        -- More than ten times the other side adds next to no power, and would make the blocks coarse.
        least(max(n), greatest({{ max_units }}, 10 * min(n))) as n_kept,
        ceil(n_kept / {{ max_units }})::integer as block_size
    from (select task_class, is_paired, side, count(*) as n from compared group by all)
    group by task_class, is_paired
    having count(*) = 2
),

numbered as (
    select
        *,
        row_number() over (partition by task_class, is_paired, side order by md5(question_id)) - 1 as place
    from compared
)

select task_class, is_paired, side, question_id, place // block_size as unit
from numbered
inner join sizes using (task_class, is_paired)
where place < n_kept;

-- The baseline's panels are seated on both sides: automatic ones would otherwise have other members.
create table drift_counts as
with members as (
    select members.* replace (sides.side as collection)
    from baseline.panel_members as members
    cross join (values ('baseline'), ('checked')) as sides (side)
),

cells as (
    {{ panel_cells('members', 'both_grids') }}
),

panel_questions as (
    {{ panel_questions('cells') }}
),

panel_units as (
    select
        units.*,
        asked.panel,
        {{ is_unanimously_wrong('asked') }}::integer as is_unanimously_wrong,
        asked.n_replicated_protocol as n_replicated,
        asked.k_replicated_protocol as k_replicated,
        asked.n_members - n_replicated as n_unreplicated,
        asked.n_correct - k_replicated as k_unreplicated
    from panel_questions as asked
    inner join units on asked.collection = units.side and asked.question_id = units.question_id
    where asked.status = 'graded'
    qualify not is_paired or count(*) over (partition by is_paired, asked.panel, units.question_id) = 2
),

-- In a paired test an answer counts only where the other side has it graded too.
answer_units as (
    select
        units.*,
        grid.model,
        (not grid.is_correct)::integer as is_missed
    from both_grids as grid
    inner join units on grid.collection = units.side and grid.question_id = units.question_id
    where grid.is_correct is not null
    qualify not is_paired or count(*) over (partition by is_paired, grid.model, units.question_id) = 2
),

mates as (
    select distinct a.task_class, a.model as model_a, b.model as model_b
    from baseline.panel_members as a
    inner join baseline.panel_members as b on a.task_class = b.task_class and a.panel = b.panel and a.model < b.model
),

all_pairs as (
    select a.task_class, a.model as model_a, b.model as model_b
    from baseline.model_summary as a
    inner join baseline.model_summary as b on a.task_class = b.task_class and a.model < b.model
    qualify count(*) over (partition by a.task_class) <= {{ max_all_pairs }}
),

pairs as (
    from (from mates union from all_pairs)
    qualify row_number() over (partition by task_class order by md5(model_a || model_b), model_a) <= {{ max_pairs }}
),

seats as (
    select task_class, panel, list_sort(list(model)) as models
    from baseline.panel_members
    group by task_class, panel
),

counts as (
    select
        task_class, is_paired, 'accuracy' as metric, null::varchar as panel, [model] as models, side, unit,
        [count(*), sum(1 - is_missed), 0, 0, 0] as unit_counts
    from answer_units
    group by task_class, is_paired, model, side, unit
    union all
    select
        a.task_class, a.is_paired, 'phi', null, [model_a, model_b], a.side, a.unit,
        [count(*), sum(a.is_missed), sum(b.is_missed), sum(a.is_missed * b.is_missed), 0]
    from answer_units as a
    inner join pairs on a.task_class = pairs.task_class and a.model = model_a
    inner join answer_units as b
        on a.is_paired = b.is_paired and a.side = b.side and a.question_id = b.question_id and b.model = model_b
    group by a.task_class, a.is_paired, model_a, model_b, a.side, a.unit
    union all
    select
        task_class, is_paired, 'unanimous_error', panel, models, side, unit,
        [count(*), sum(is_unanimously_wrong), 0, 0, 0]
    from panel_units
    inner join seats using (task_class, panel)
    group by all
    union all
    select
        task_class, is_paired, 'lift', panel, models, side, unit,
        [count(*), sum(n_replicated), sum(k_replicated), sum(n_unreplicated), sum(k_unreplicated)]
    from panel_units
    inner join seats using (task_class, panel)
    group by all
)

select
    {{ test }},
    side,
    flatten(list(([unit] || unit_counts)::integer[])) as counts
from counts
group by {{ test }}, side;
