-- All the items together come first, then the systems from the highest.
select *, count(*) over (partition by collection, task_class, panel) as n_total
from system_scores
semi join (from detailed_panels where is_detailed) using (collection, task_class, panel)
window by_score as (partition by collection, task_class, panel, outcome order by system is not null, estimate desc, system)
qualify row_number() over by_score <= $max_systems + 1
order by collection, task_class, panel, outcome, system is not null, estimate desc, system
