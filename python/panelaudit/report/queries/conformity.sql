-- A model is shown in all its arms or in none.
with models as (
    select collection, task_class, model, max(flipped_low) as flipped_low
    from conformity
    group by collection, task_class, model
    qualify row_number() over (partition by collection, task_class order by max(flipped_low) desc nulls last, model) <= $max_flippers
),

counted as (
    select *, count(*) over (partition by collection, task_class) as n_total
    from conformity
    semi join shown_tasks using (collection, task_class)
)

select counted.* from counted
inner join models using (collection, task_class, model)
order by collection, task_class, models.flipped_low desc nulls last, model, arm
