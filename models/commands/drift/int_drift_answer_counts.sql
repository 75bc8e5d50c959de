-- One row per figure that needs no label, and side: the counts of what each model says, and of how the models agree.
{% set test = 'task_class, is_paired' %}

with own_units as (
    select * from {{ ref('int_drift_units') }}
    where not needs_labels
),

questions as (
    select
        'baseline' as side,
        question_id,
        options
    from {{ source('baseline', 'questions') }}
    union all
    select
        'checked' as side,
        question_id,
        options
    from {{ source('checked', 'questions') }}
),

answers as (
    select
        own_units.*,
        grid.model,
        grid.answer_key,
        grid.score,
        rules.plain(lower(questions.options[rules.option_place(grid.answer_key)])) as option
    from {{ ref('int_drift_grids') }} as grid
    inner join own_units on grid.collection = own_units.side and grid.question_id = own_units.question_id
    inner join questions on own_units.side = questions.side and own_units.question_id = questions.question_id
    where grid.grade not in ('error', 'unparsed') and coalesce(grid.answer_key, grid.answer) is not null
    qualify not is_paired or count(*) over (partition by is_paired, grid.model, own_units.question_id) = 2
),

option_sets as (
    select distinct
        task_class,
        options,
        n_options
    from {{ source('baseline', 'questions') }}
    where has_fixed_options
),

-- Of two options, the second only mirrors the first.
places as (
    select
        task_class,
        options,
        unnest(range(if(n_options = 2, 1, n_options))) as place
    from option_sets
),

all_labels as (
    select
        task_class,
        rules.option_key(place + 1) as letter,
        options[place + 1] as name,
        rules.plain(lower(name)) as option
    from places
),

answer_counts as (
    select
        task_class,
        coalesce(option, answer_key) as said,
        count(*) as n_said
    from answers
    group by all
),

-- Of very many options, only the commonest answers are tested. They are counted over both sides together, since the
-- commonest of one side would seem to fall on the other. The null letter is a refusal.
labels as (
    select all_labels.*
    from all_labels
    left join answer_counts on all_labels.task_class = answer_counts.task_class and coalesce(option, letter) = said
    qualify row_number() over (partition by all_labels.task_class order by n_said desc, letter asc) <= 26
    union all by name
    select distinct task_class from answers
    where answer_key is null
),

votes as (
    select
        own_units.*,
        asked.panel,
        asked.votes
    from {{ ref('int_drift_panel_questions') }} as asked
    inner join own_units on asked.collection = own_units.side and asked.question_id = own_units.question_id
    qualify not is_paired or count(*) over (partition by is_paired, asked.panel, own_units.question_id) = 2
),

agreements as (
    select
        a.task_class,
        a.is_paired,
        [model_a, model_b] as models,
        a.side,
        a.unit,
        count(*) as n,
        count(*) filter (where coalesce(
            rules.is_near(a.score - b.score, rules.tolerance_of(a.answer_key)), a.answer_key = b.answer_key
        )) as k
    from answers as a
    inner join {{ ref('int_drift_pairs') }} as pairs on a.task_class = pairs.task_class and a.model = model_a
    inner join answers as b
        on a.is_paired = b.is_paired and a.side = b.side and a.question_id = b.question_id and b.model = model_b
    group by a.task_class, a.is_paired, model_a, model_b, a.side, a.unit
),

agreements_by_model as (
    select
        *,
        unnest(models) as model,
        sum(k) over same_unit as k_all,
        sum(n) over same_unit as n_all
    from agreements
    where
        task_class in (
            select task_class from {{ ref('int_drift_pairs') }}
            group by task_class
            having count(*) > 1
        )
    window same_unit as (partition by {{ test }}, side, unit)
),

-- Each model's agreement with the others is set beside that of the pairs that it is not in.
among_mates as (
    select
        {{ test }},
        'mate_agreement' as metric,
        [model] as models,
        side,
        unit,
        [max(n), sum(k), sum(n), k_all - sum(k), n_all - sum(n)] as unit_counts
    from agreements_by_model
    group by {{ test }}, model, side, unit, k_all, n_all
),

levels as (
    select distinct
        task_class,
        panel,
        votes as level
    from votes
),

shares as (
    select
        {{ test }},
        'answer_share' as metric,
        [model] as models,
        coalesce(name, letter) as label,
        side,
        unit,
        count(*) as n,
        count(*) filter (where coalesce(answers.option = labels.option, answer_key is not distinct from letter)) as k
    from answers
    inner join labels using (task_class)
    group by {{ test }}, model, letter, name, side, unit
    union all by name
    select
        {{ test }},
        'mean_score' as metric,
        [model] as models,
        side,
        unit,
        count(*) as n,
        sum(round(1000 * score)) as k
    from answers
    where score is not null
    group by {{ test }}, model, side, unit
    union all by name
    select
        *,
        'agreement' as metric
    from agreements
    union all by name
    select
        {{ test }},
        'votes_share' as metric,
        panel,
        models,
        level::varchar as label,
        side,
        unit,
        count(*) as n,
        count(*) filter (where votes = level) as k
    from votes
    inner join levels using (task_class, panel)
    inner join {{ ref('int_drift_seats') }} using (task_class, panel)
    group by all
),

counts as (
    select
        *,
        [n, k, 0, 0, 0] as unit_counts
    from shares
    union all by name
    select * from among_mates
)

select
    {{ test }},
    metric,
    panel,
    models,
    label,
    side,
    flatten(list(([unit] || unit_counts)::bigint[])) as counts
from counts
group by all
