-- One row per scope: the range and the means of φ over its pairs.
with pairs as (
    select
        *,
        case when phi is not null then [model_a, model_b] end as pair
    from {{ ref('int_pair_correlations') }}
)

select
    collection,
    task_class,
    scope,
    count(*) as n_pairs,
    count(*) - count(phi) as n_undefined_pairs,
    min(phi) as phi_min,
    max(phi) as phi_max,
    round(avg(phi), 10) as phi_mean,
    round(avg(phi_ratio), 10) as phi_ratio_mean,
    min((phi, pair))[2] as least_correlated_pair,
    min((-phi, pair))[2] as most_correlated_pair,
    round(avg(phi) filter (where tier_a = tier_b), 10) as phi_mean_within_tiers,
    round(avg(phi) filter (where tier_a != tier_b), 10) as phi_mean_between_tiers
from pairs
group by collection, task_class, scope
order by collection, task_class, scope
