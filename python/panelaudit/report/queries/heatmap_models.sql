select * from matrix_models
order by collection, task_class, max(accuracy) over (partition by collection, task_class, tier) desc, tier, accuracy desc, model
