-- One row per kind, with the labels of its task class as its options if it has none of its own.
select
    own.* replace (
        case when own.n_options is null then labels.options else own.options end as options,
        coalesce(own.n_options, labels.n_options) as n_options
    )
from scaled_kinds as own
left join class_labels as labels using (task_class)
