-- One row per panel, outcome and pair of systems that have estimates: their difference, its interval and its t.
{% set outcome = 'collection, task_class, panel, outcome' %}
{% set pair = outcome ~ ', system_a, system_b' %}

with scored as (
    select
        {{ outcome }},
        system
    from {{ ref('system_scores') }}
    where system is not null and estimate is not null
),

estimates as (
    select * from {{ ref('int_system_estimates') }}
    semi join scored using ({{ outcome }}, system)
    where reading != 'labels_only'
),

terms as (
    select * from {{ ref('int_system_terms') }}
    semi join estimates using ({{ outcome }}, reading, system)
    where group_id is not null
),

shared as (
    select
        {{ outcome }},
        reading,
        a.system as system_a,
        b.system as system_b,
        count(*) as n_shared_groups,
        internal.stable(fsum(a.group_term * b.group_term)) as covariance
    from terms as a
    inner join terms as b using ({{ outcome }}, reading, group_id)
    where a.system < b.system
    group by all
),

pairs as (
    select
        {{ outcome }},
        reading,
        a,
        b,
        a.system as system_a,
        b.system as system_b,
        a.variance * a.small_sample_factor as variance_a,
        b.variance * b.small_sample_factor as variance_b
    from estimates as a
    inner join estimates as b using ({{ outcome }}, reading)
    where a.system < b.system
),

varied as (
    select
        *,
        variance_a + variance_b
        - 2 * coalesce(covariance, 0) * sqrt(a.small_sample_factor * b.small_sample_factor) as plain_variance,
        -- For shares, the variance counts one more item on which the systems differ (Agresti and Min 2005).
        greatest(plain_variance, 0) + if(a.scale is null, 1 / (a.kish_size * b.kish_size), 0) as variance,
        case
            when n_shared_groups is null and least(a.df, b.df, variance_a + variance_b) > 0
                then floor(
                    pow(variance_a + variance_b, 2) / (pow(variance_a, 2) / a.df + pow(variance_b, 2) / b.df) + 1e-6
                )
            else least(a.df, b.df)
        end as df,
        -- The items that no label speaks for could be anything.
        (1 - a.unseen_rate) * a.seen_rate - (1 - b.unseen_rate) * b.seen_rate as seen_difference,
        seen_difference + a.unseen_rate * a.lowest - b.unseen_rate * a.highest as least_difference,
        seen_difference + a.unseen_rate * a.highest - b.unseen_rate * a.lowest as most_difference
    from pairs
    left join shared using ({{ pair }}, reading)
),

-- Rare scores that no label met may lower one mean or raise the other, however closely the labels are paired.
bounded as (
    select
        *,
        internal.t_quantile(0.025, internal.z95(), df) as t,
        greatest(sqrt(variance), sqrt(pow(a.least_margin_below, 2) + pow(b.least_margin_above, 2)) / t) as error_below,
        greatest(sqrt(variance), sqrt(pow(a.least_margin_above, 2) + pow(b.least_margin_below, 2)) / t) as error_above,
        greatest(least_difference - t * error_below, a.lowest - a.highest) as low,
        least(most_difference + t * error_above, a.highest - a.lowest) as high
    from varied
)

-- After a one-sided review, a difference must hold under both golds.
select
    {{ pair }},
    coalesce(max(n_shared_groups), 0) as n_shared_groups,
    any_value(a.estimate - b.estimate) filter (where reading = 'standing') as difference,
    min(low) as difference_low,
    max(high) as difference_high,
    greatest(min(least_difference / nullif(error_below, 0)), min(-most_difference / nullif(error_above, 0)), 0) as t,
    min(df) as df
from bounded
group by {{ pair }}
