-- One row per task class without a scale, with what its questions say of their form.
select
    task_class,
    sum(n) as n_questions,
    count(*) filter (where n_options is null) as n_bare,
    count(*) filter (where n_options is null and not is_new) as n_stored_bare,
    count(distinct coalesce(options, n_options::varchar)) as n_sets,
    min(options) as options,
    min(n_options) as n_options,
    min(answer_type is not null) as is_typed
from scaled_kinds
group by task_class
having count(scale) = 0
order by task_class
