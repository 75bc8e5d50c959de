-- The heatmap's pairs, on the questions that every model has graded.
select collection, task_class, model_a, model_b, n_questions, phi, phi_low, phi_high
from error_correlation
where
    scope = 'all'
    and (collection, task_class, model_a) in (select (collection, task_class, model) from matrix_models)
    and (collection, task_class, model_b) in (select (collection, task_class, model) from matrix_models)
order by all
