-- One row per scope, label and metric: whether models that share a label err together more than others do.
select
    differences.*,
    case when differences.difference is not null then draws.low end as difference_low,
    case when differences.difference is not null then draws.high end as difference_high,
    draws.n_blocks,
    draws.n_models,
    draws.n_assignments,
    draws.is_exact,
    draws.p_value,
    case
        when draws.p_value is null then 'The label cannot be tested: too few pairs have a defined correlation.'
        when draws.p_value <= 0.05 then 'Models that share this label err together more than others do.'
        when draws.low > 0
            then
                'No evidence that the label matters. The interval excludes zero because it holds these models fixed: '
                || 'they differ, but other groupings of them differ as much.'
        else 'No evidence that the label matters.'
    end as reading
from {{ ref('int_label_differences') }} as differences
left join {{ ref('int_correlation_draws') }} as draws using (collection, task_class, scope, label, metric)
order by collection, task_class, scope, label, metric
