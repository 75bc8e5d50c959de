-- One row per scope, label and metric: how much more correlated same-label pairs are than the other labelled pairs.
with labels as (
    select * from {{ ref('model_labels') }}
    where label != 'cost'
),

pairs as (
    {{ pairs_for_labels(ref('int_pair_correlations')) }}
),

labelled as (
    select
        pairs.collection,
        pairs.task_class,
        pairs.scope,
        a.label,
        a.value = b.value as is_same,
        unnest(['phi', 'phi_ratio']) as metric,
        unnest([pairs.phi, pairs.phi_ratio]) as value
    from pairs
    inner join labels as a on pairs.collection = a.collection and pairs.model_a = a.model
    inner join labels as b on pairs.collection = b.collection and pairs.model_b = b.model and a.label = b.label
)

select
    collection,
    task_class,
    scope,
    label,
    metric,
    count(value) filter (where is_same) as n_same_pairs,
    count(value) filter (where not is_same) as n_other_pairs,
    round(avg(value) filter (where is_same), 10) as same_mean,
    round(avg(value) filter (where not is_same), 10) as other_mean,
    same_mean - other_mean as difference
from labelled
group by collection, task_class, scope, label, metric
having bool_or(is_same) and bool_or(not is_same)
