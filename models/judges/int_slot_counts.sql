-- One row per model that judged pairs readably in both orders: how often it kept its verdict, or kept the slot.
select
    collection,
    task_class,
    model,
    count(*) as n_pairs,
    count(*) filter (where verdict = restated) as n_consistent,
    count(*) filter (where verdict = candidates[1] and restated = candidates[2]) as n_first,
    count(*) filter (where verdict = candidates[2] and restated = candidates[1]) as n_second,
    count(*) over (partition by collection, task_class) as n_models
from {{ ref('int_both_orders') }}
where question_key > 0 and verdict is not null and restated is not null
group by collection, task_class, model
