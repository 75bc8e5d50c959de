-- One row per kind, with its settled gold.
-- A task class is all choice or all open form, so if one has both, the form that came later moves to a class of its
-- own.
with forms as (
    select task_class, arg_min(n_options is not null, kind) as is_choice from labelled_kinds
    where $splits_classes
    group by task_class
)

select
    own.* replace (
        case
            when is_choice and n_options is null then task_class || '-open'
            when not is_choice and n_options is not null then task_class || '-choice'
            else task_class
        end as task_class,
        case when settled.kind is null then own.gold else settled.gold end as gold
    ),
    case when is_choice != (n_options is not null) then task_class end as moved_from
from labelled_kinds as own
left join forms using (task_class)
left join settled_golds as settled on own.kind = settled.kind
