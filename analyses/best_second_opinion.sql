-- When a model is wrong, which other model is likeliest to be right?
with pairs as (
    select
        collection,
        task_class,
        n_both_wrong,
        unnest([model_a, model_b]) as model,
        unnest([model_b, model_a]) as second_model,
        unnest([n_wrong_a, n_wrong_b]) as n_wrong
    from {{ ref('error_correlation') }}
    where scope = 'pairwise'
)

select
    collection,
    task_class,
    model,
    second_model,
    n_wrong,
    1 - n_both_wrong / n_wrong as rescued_rate
from pairs
where n_wrong > 0
qualify row_number() over (partition by collection, task_class, model order by rescued_rate desc, second_model asc) = 1
order by collection, task_class, model
