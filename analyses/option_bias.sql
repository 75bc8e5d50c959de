-- Does a model favour one letter over the others?
select
    collection,
    task_class,
    model,
    answer_key as letter,
    count(*) as n_given,
    count(*) / sum(count(*)) over (partition by collection, task_class, model) as given_rate,
    avg(is_correct::integer) as right_when_given_rate
from {{ ref('answer_grid') }}
where is_choice and answer_key is not null
group by collection, task_class, model, answer_key
order by collection, task_class, model, letter
