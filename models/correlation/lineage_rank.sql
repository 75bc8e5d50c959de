-- One row per scope, same-lineage pair and metric: its rank among the scope's pairs, where 1 is the most correlated.
with lineages as (
    select * from {{ ref('model_labels') }}
    where label = 'lineage'
),

measured as (
    select
        collection,
        task_class,
        scope,
        model_a,
        model_b,
        unnest(['phi', 'phi_ratio']) as metric,
        unnest([phi, phi_ratio]) as value
    from {{ ref('int_pair_correlations') }}
    where collection in (select collection from lineages)
),

ranked as (
    select
        *,
        case when value is not null then rank() over (same_metric order by value desc nulls last) end as rank,
        count(value) over same_metric as n_pairs
    from measured
    window same_metric as (partition by collection, task_class, scope, metric)
)

select
    ranked.*,
    a.value as lineage
from ranked
inner join lineages as a on ranked.collection = a.collection and ranked.model_a = a.model
inner join lineages as b on ranked.collection = b.collection and ranked.model_b = b.model and a.value = b.value
order by ranked.collection, ranked.task_class, ranked.scope, ranked.metric, ranked.rank, ranked.model_a, ranked.model_b
