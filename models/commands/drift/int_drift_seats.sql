-- One row per panel of the baseline, with its members.
select
    task_class,
    panel,
    list_sort(list(model)) as models
from {{ source('baseline', 'panel_members') }}
group by task_class, panel
