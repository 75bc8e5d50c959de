with wanted as (
    select collection, task_class, count(*) as n_panels
    from wanted_panels
    group by all
),

pools as (
    select collection, task_class, pool as panel, list_sort(list(distinct panel_members.panel)) as pooled_panels
    from panel_members
    group by all
)

select
    collection,
    task_class,
    panel,
    is_pool,
    is_detailed,
    pools.pooled_panels,
    wanted.n_panels + count(*) filter (where is_pool) over (partition by collection, task_class) as n_total
from detailed_panels
inner join wanted using (collection, task_class)
left join pools using (collection, task_class, panel)
order by task_place, is_pool, place
