-- All the items together come first. The systems follow from the highest, or from the lowest where that is the best.
{% set order = 'system is not null, if(direction < 0, -estimate, estimate) desc, system' %}
select system_scores.*, count(*) over (partition by collection, task_class, panel) as n_total
from system_scores
inner join shown_tasks using (collection, task_class)
semi join (from detailed_panels where is_detailed) using (collection, task_class, panel)
qualify row_number() over (partition by collection, task_class, panel, outcome order by {{ order }}) <= $max_systems + 1
order by collection, task_class, panel, outcome, {{ order }}
