-- Which model is best in each category?
select
    collection,
    task_class,
    category,
    model,
    count(is_correct) as n_graded,
    avg(is_correct::integer) as accuracy
from {{ ref('answer_grid') }}
group by collection, task_class, category, model
order by collection asc, task_class asc, category asc, accuracy desc
