-- The heatmap's pairs, and the most dependent pairs of all, whether they are in it or not.
with pairs as (
    select * from error_correlation
    semi join shown_tasks using (collection, task_class)
    where scope = 'pairwise'
),

ranked as (
    select
        collection,
        task_class,
        model_a,
        model_b,
        count(*) over task as n_total,
        row_number() over (task order by phi_residual desc nulls last, phi desc nulls last, model_a, model_b) as place
    from pairs
    window task as (partition by collection, task_class)
)

select pairs.*, ranked.n_total
from pairs
inner join ranked using (collection, task_class, model_a, model_b)
where
    ranked.place <= $max_pairs
    or (
        (collection, task_class, model_a) in (select (collection, task_class, model) from matrix_models)
        and (collection, task_class, model_b) in (select (collection, task_class, model) from matrix_models)
    )
order by collection, task_class, ranked.place
