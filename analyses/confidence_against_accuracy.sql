-- When a model says 90, is it right nine times in ten?
select
    collection,
    task_class,
    model,
    least(floor(confidence / 10), 9) * 10 as confidence_from,
    count(*) as n_graded,
    avg(confidence) / 100 as stated_rate,
    avg(is_correct::integer) as accuracy
from {{ ref('answer_grid') }}
where confidence is not null and is_correct is not null
group by collection, task_class, model, confidence_from
order by collection, task_class, model, confidence_from
