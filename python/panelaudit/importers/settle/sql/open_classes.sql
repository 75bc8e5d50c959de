-- One row per open-form task class, with what its questions say of their answer type.
select
    task_class,
    min(answer_type is not null) as is_typed,
    max(not is_new and gold is not null) as has_stored_golds,
    max(answer_type) as stated_type
from formed_kinds
where n_options is null and scale is null
group by task_class
order by task_class
