-- One row per panel, reading, outcome, system and group: the system's estimate, and the group's part in its error.
-- The null system is all the items together. docs/reference/methods.md has the method.
{% set fit = 'collection, task_class, panel, reading, outcome, is_overall' %}
{% set row = fit ~ ', system' %}

with tasks as (
    select
        collection,
        task_class,
        any_value(options) as options,
        any_value(n_options) as n_options
    from {{ ref('int_questions') }}
    where has_fixed_options or scale is not null
    group by all
),

all_outcomes as (
    select distinct
        collection,
        task_class,
        unnest(
            coalesce(options, list_transform(range(n_options), lambda place: rules.option_key(place + 1)), ['score'])
        ) as outcome
    from tasks
),

gold_counts as (
    select
        collection,
        task_class,
        gold_labels[1] as outcome,
        sum(n) as n_golds
    from {{ ref('int_system_items') }}
    where reading = 'standing'
    group by all
),

-- The work grows with the items times the outcomes, so of very many options only the commonest golds are scored.
outcomes as (
    select
        collection,
        task_class,
        outcome
    from all_outcomes
    left join gold_counts using (collection, task_class, outcome)
    qualify row_number() over (partition by collection, task_class order by n_golds desc, outcome asc) <= 26
),

scopes as (
    select
        collection,
        task_class,
        unnest(if(count(system) > 0, [true, false], [true])) as is_overall
    from {{ ref('int_system_items') }}
    group by collection, task_class
),

-- A system's few labels cannot fill strata of their own, so its predictions come from all the systems' labels.
cells as (
    select
        items.* replace (
            case when not is_overall then system end as system,
            hash(
                case
                    when is_overall or stratum is null then stratum else struct_update(stratum, system := null::varchar)
                end
            ) as stratum
        ),
        outcomes.outcome,
        is_overall,
        -- The windows below sort the rows, which is much quicker by one number than by these texts.
        hash({{ fit }}) as fit_key,
        hash(fit_key, case when not is_overall then items.system end) as row_key,
        coalesce(gold_score, list_contains(gold_labels, outcomes.outcome)::integer) as gold,
        coalesce(said_score, (said = outcomes.outcome)::integer) as judged,
        if(weight > 0, n, 0) as n_labels
    from {{ ref('int_system_items') }} as items
    inner join outcomes using (collection, task_class)
    inner join scopes using (collection, task_class)
),

centred as (
    select
        *,
        sum(n * weight) over same_stratum as stratum_weight,
        sum(n * weight * gold) over same_stratum / nullif(stratum_weight, 0) as stratum_rate,
        sum(n * weight * gold) over same_line / nullif(sum(n * weight) over same_line, 0) as mean_gold,
        round(said_score - sum(n * weight * said_score) over same_line / nullif(sum(n * weight) over same_line, 0), 10)
            as deviation,
        sum(n_labels) over own_stratum as n_own_labels,
        sum(n_labels * gold) over own_stratum as k_own_labels,
        sum(n) over own_stratum * sum(n_labels) over same_row / sum(n) over same_row as n_expected_labels
    from cells
    window
        same_stratum as (partition by fit_key, stratum),
        same_line as (partition by fit_key, said_score is null),
        own_stratum as (partition by row_key, stratum),
        same_row as (partition by row_key)
),

predicted as (
    select
        *,
        sum(n * weight * deviation * gold) over same_fit
        / nullif(sum(n * weight * deviation * deviation) over same_fit, 0) as slope,
        if(scale is null, stratum_rate, mean_gold + coalesce(slope * deviation, 0)) as prediction,
        -- Other systems' labels stand in where a system has none in a stratum, unless chance cannot explain the gap.
        -- If 4.6 labels are expected, chance gives none only one time in a hundred.
        stratum_weight > 0 and (n_own_labels > 0 or n_expected_labels < 4.6) as is_known
    from centred
    window same_fit as (partition by fit_key)
),

corrected as (
    select
        *,
        sum(n) filter (where is_known) over same_row as n_known,
        weight * n_known / nullif(sum(n * weight) over same_row, 0) as own_weight,
        sum(n * prediction) filter (where is_known) over same_row / n_known as mean_prediction,
        sum(n * weight * (gold - prediction)) over same_row / nullif(sum(n * weight) over same_row, 0) as correction
    from predicted
    where is_overall or system is not null
    window same_row as (partition by row_key)
),

terms as (
    select
        *,
        case
            when is_known
                then
                    (prediction - mean_prediction + coalesce(own_weight * (gold - prediction - correction), 0))
                    / n_known
        end as term,
        -- A stratum whose few labels all agree is not certain: its variance is taken at the rate (k + ½) / (n + 1).
        case
            when scale is null and weight > 0
                then
                    greatest(own_weight * (own_weight - 1), 0) / pow(n_known, 2) * (
                        internal.share_variance((k_own_labels + 0.5) / (n_own_labels + 1))
                        - internal.share_variance(k_own_labels / n_own_labels)
                    )
        end as added_variance
    from corrected
)

select
    {{ row }},
    group_id,
    scale,
    round(any_value(mean_prediction + correction), 10) as seen_mean,
    sum(n)::bigint as n_items,
    coalesce(sum(n) filter (where is_known), 0)::bigint as n_known_items,
    coalesce(sum(n) filter (where gold is not null), 0)::bigint as n_labelled,
    sum(n_labels)::bigint as n_labels,
    sum(n) filter (where judged is not null) as n_judged,
    sum(n * judged) as judged,
    min(gold) filter (where weight > 0) as min_gold,
    max(gold) filter (where weight > 0) as max_gold,
    sum(n * own_weight * own_weight) as squared_weights,
    round(sum(n * term), 14) as group_term,
    if(group_id is null, round(sum(n * term * term), 20), pow(group_term, 2)) + coalesce(sum(n * added_variance), 0)
        as variance
from terms
group by {{ row }}, group_id, scale
