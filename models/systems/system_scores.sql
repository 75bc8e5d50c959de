-- One row per panel, system and outcome: what the panel says, what the labels say, and what both say together.
{% set key = 'collection, task_class, panel, system, outcome' %}

with readings as (
    select
        {{ key }},
        any_value(estimates) filter (where estimates.reading = 'standing') as standing,
        any_value(estimates) filter (where estimates.reading = 'labels_only') as alone,
        any_value(estimates) filter (where estimates.reading = 'first_gold') as unreviewed
    from {{ ref('int_system_estimates') }} as estimates
    group by {{ key }}
    having standing is not null
),

scores as (
    select
        {{ key }},
        standing.n_items,
        standing.n_labelled,
        standing.judged,
        standing.judged_share,
        alone.estimate as labels_only,
        alone.low as labels_only_low,
        alone.high as labels_only_high,
        case when standing.has_enough_labels then standing.estimate end as estimate,
        -- A review of only the disputed golds moves them towards the judges, so the interval holds under both golds.
        case when standing.has_enough_labels then least(standing.low, unreviewed.low) end as estimate_low,
        case when standing.has_enough_labels then greatest(standing.high, unreviewed.high) end as estimate_high,
        standing.unseen_rate,
        case
            when not standing.has_enough_labels then 'too_few_labels'
            when standing.estimate is null then 'unseen'
            when unreviewed is not null then 'one_sided_review'
        end as doubt
    from readings
)

select
    * exclude (judged_share),
    case
        when doubt is null then pow((labels_only_high - labels_only_low) / nullif(estimate_high - estimate_low, 0), 2)
    end as label_worth,
    -- The judges' figure leaves out the items that they did not answer, so it compares only if those are few.
    coalesce(estimate is not null and judged_share >= 0.95 and judged not between estimate_low and estimate_high, false)
        as is_judged_off
from scores
order by collection, task_class, panel, outcome, system nulls first
