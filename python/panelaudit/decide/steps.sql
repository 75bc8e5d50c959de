-- One row per threshold: the error above it, by the estimator that the verdicts use.
with above as (
    select
        threshold,
        stratum,
        layer,
        outcome,
        group_id,
        is_unanimous,
        is_barred,
        count(*) as n
    from items
    inner join thresholds on score >= threshold
    group by all
),

weights as ({{ weighted('above', 'threshold') }}),
estimates as ({{ estimated('weights', 'threshold') }}),

-- A few groups with few errors cannot show how errors cluster, so errors are assumed to cluster at least as much as
-- unanimous votes do.
votes as (
    select 0 as sample, '' as stratum, 'own' as layer, is_unanimous::integer as outcome, group_id, count(*) as n
    from items
    where items.outcome is not null
    group by all
),

vote_weights as ({{ weighted('votes', 'sample') }}),
vote_estimates as ({{ estimated('vote_weights', 'sample') }}),

clustered as (
    select * replace (
        least(variance_size, kish_size * (select variance_size / kish_size from vote_estimates)) as variance_size
    )
    from estimates
),

intervals as ({{ with_interval('clustered', '0.025::double') }}),

counts as (
    select threshold, ceil(coalesce(sum(n * outcome), 0) - 1e-9)::bigint as n_wrong, bool_or(is_barred) as is_barred
    from above
    group by threshold
)

select
    threshold,
    n_all as n_items,
    n_labels,
    n_wrong,
    coalesce(seen_rate, 1) as error,
    coalesce(effective_size, 0) as size,
    unseen_rate,
    is_barred or coalesce(n_labelled_groups < {{ groups_needed(1) }}, false) as is_barred,
    {{ least_bound_of_groups() }} as least_bound
from intervals
inner join counts using (threshold)
order by threshold desc
