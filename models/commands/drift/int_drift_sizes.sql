-- One row per task class that both collections have: its labelled questions.
select
    task_class,
    count(*) filter (where is_compared and side = 'baseline') as n_baseline,
    count(*) filter (where is_compared and side = 'checked' and is_shared) as n_shared,
    count(*) filter (where is_compared and side = 'checked' and not is_shared) as n_new,
    list(distinct own_task_class) filter (where side = 'checked') as own_task_classes,
    least(
        count(distinct source) filter (where side = 'baseline'), count(distinct source) filter (where side = 'checked')
    ) as n_sources
from {{ ref('int_drift_questions') }}
group by task_class
having bool_or(side = 'checked')
order by task_class
