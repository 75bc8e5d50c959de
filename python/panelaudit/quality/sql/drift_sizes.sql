-- One row per task class that both collections have: its labelled questions.
select
    task_class,
    count(*) filter (where is_compared and side = 'baseline') as n_baseline,
    count(*) filter (where is_compared and side = 'checked' and is_shared) as n_shared,
    count(*) filter (where is_compared and side = 'checked' and not is_shared) as n_new
from placed_questions
group by task_class
having bool_or(side = 'checked')
order by task_class
