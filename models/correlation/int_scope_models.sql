-- One row per scope and model in it. Outside `pairwise`, a scope keeps the questions that all its models have graded.
with tiers as (
    select * from {{ ref('model_labels') }}
    where label = 'tier'
),

models as (
    select
        collection,
        summaries.task_class,
        model,
        -- A tier must not take the name of another scope.
        if(tiers.value in ('all', 'pairwise'), 'tier ' || tiers.value, tiers.value) as tier,
        count(*) over (partition by collection, summaries.task_class) as n_models
    from {{ ref('model_summary') }} as summaries
    left join tiers using (collection, model)
    where summaries.n_graded > 0
),

scoped as (
    select
        collection,
        task_class,
        unnest(['pairwise', tier, if(n_models <= 50, 'all', null)]) as scope,
        model,
        tier
    from models
)

select
    *,
    count(*) over (partition by collection, task_class, scope) as n_models,
    dense_rank() over (order by collection, task_class, scope)::integer as scope_key,
    row_number() over (order by collection, task_class, scope, model)::integer as seat
from scoped
where scope is not null
