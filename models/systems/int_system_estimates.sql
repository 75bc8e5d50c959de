-- One row per panel, reading, outcome and system: the estimate, its variance and its interval.
{% set row = 'collection, task_class, panel, reading, outcome, system' %}

with totals as (
    select
        {{ row }},
        scale,
        coalesce(scale[1], 0) as lowest,
        coalesce(scale[2], 1) as highest,
        any_value(seen_mean) as unbounded_mean,
        sum(terms.n_items)::bigint as n_items,
        sum(terms.n_labelled)::bigint as n_labelled,
        sum(terms.n_labels)::bigint as n_labels,
        round(sum(terms.judged) / sum(n_judged), 10) as judged,
        sum(n_judged) / sum(terms.n_items) as judged_share,
        1 - sum(n_known_items) / sum(terms.n_items) as unseen_rate,
        case when min(min_gold) = max(max_gold) then min(min_gold) end as only_gold,
        internal.stable(pow(sum(n_known_items), 2) / nullif(fsum(squared_weights), 0)) as kish_size,
        internal.stable(fsum(terms.variance)) as variance,
        sum(if(group_id is null, terms.n_labels, sign(terms.n_labels))) as n_units,
        case when count(group_id) > 0 then n_units end as n_labelled_groups
    from {{ ref('int_system_terms') }} as terms
    group by {{ row }}, scale
),

sized as (
    select
        *,
        case when n_labels > 0 then least(greatest(unbounded_mean, lowest), highest) end as seen_rate,
        floor(least(n_units, kish_size + 1e-6)) - 1 as df,
        n_units / nullif(n_units - 1, 0) as small_sample_factor,
        -- Near 0 and 1, p(1 − p) would vanish sooner than the variance does.
        greatest(internal.share_variance(seen_rate), internal.share_variance(0.5 / (kish_size + 1)))
        / nullif(variance, 0) as own_size,
        coalesce(if(only_gold is not null, greatest(own_size, kish_size), own_size), kish_size) as variance_size
    from totals
),

shares as (
    {{ with_interval('(select * from sized where scale is null)', '0.025::double') }}
),

-- A mean in an outer quarter of the scale is uncertain mostly towards the far end, and Wilson's interval for its share
-- of the scale leans that way. The least margin covers a rare score that no label met.
margins as (
    select
        *,
        internal.t_quantile(0.025, internal.z95(), df) as t,
        t * sqrt(variance * small_sample_factor) as margin,
        (seen_rate - lowest) / (highest - lowest) as share,
        case
            when abs(share - 0.5) > 0.25
                then (seen_rate - lowest) * (highest - seen_rate) / nullif(variance * small_sample_factor, 0)
        end as share_size,
        internal.least_margin(seen_rate - lowest, df + 1) as least_margin_below,
        internal.least_margin(highest - seen_rate, df + 1) as least_margin_above,
        (highest - lowest) * (share - wilson_low(share * share_size, share_size, t)) as leaning_below,
        (highest - lowest) * (wilson_high(share * share_size, share_size, t) - share) as leaning_above,
        case when df > 0 then greatest(margin, least_margin_below, leaning_below) end as margin_below,
        case when df > 0 then greatest(margin, least_margin_above, leaning_above) end as margin_above
    from sized
    where scale is not null
),

intervals as (
    select * from shares
    union all by name
    select
        *,
        (1 - unseen_rate) * greatest(seen_rate - margin_below, lowest) + unseen_rate * lowest as low,
        (1 - unseen_rate) * least(seen_rate + margin_above, highest) + unseen_rate * highest as high
    from margins
)

select
    {{ row }},
    scale,
    lowest,
    highest,
    n_items,
    n_labelled,
    n_labels,
    judged,
    judged_share,
    unseen_rate,
    seen_rate,
    case when unseen_rate <= {{ most_unseen() }} then seen_rate end as estimate,
    -- Labels that are all alike cannot rule out that every item is like them.
    case when n_labels > 0 then least(low, only_gold) end as low,
    case when n_labels > 0 then greatest(high, only_gold) end as high,
    variance,
    least_margin_below,
    least_margin_above,
    small_sample_factor,
    kish_size,
    df,
    n_labels >= {{ fewest_labels_of_a_system() }} as has_enough_labels
from intervals
