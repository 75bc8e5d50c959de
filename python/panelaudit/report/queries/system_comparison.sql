-- The pairs that differ for sure, the surest first. A panel and outcome without any keeps one pair that does not.
select
    *,
    count(*) over same_outcome as n_pairs,
    count(*) filter (where is_different) over same_outcome as n_different
from system_comparison
semi join (from detailed_panels where is_detailed) using (collection, task_class, panel)
window
    same_outcome as (partition by collection, task_class, panel, outcome),
    surest as (same_outcome order by p_value, system_a, system_b)
qualify row_number() over surest <= if(is_different, $max_differences, 1)
order by collection, task_class, panel, outcome, system_a, system_b
