-- One row per test that has questions on both sides. A side's list holds each unit's number, then its counts.
with counts as (
    select * from {{ ref('int_drift_labelled_counts') }}
    union all by name
    select * from {{ ref('int_drift_answer_counts') }}
)

select
    task_class,
    is_paired,
    metric,
    panel,
    models,
    label,
    any_value(counts) filter (where side = 'baseline') as baseline,
    any_value(counts) filter (where side = 'checked') as checked
from counts
group by task_class, is_paired, metric, panel, models, label
having count(*) = 2
order by task_class, is_paired, metric, panel, models, label
