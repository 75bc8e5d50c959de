-- One row per difference between the two collections that needs no statistics. `names` holds the first few of `n`.
with changed_questions as (
    select
        change as rule,
        task_class,
        count(*) as n,
        min(question_id, 20) as names
    from {{ ref('int_drift_shared_ids') }}
    where change is not null
    group by change, task_class
),

moved_questions as (
    select
        'task_class_changed' as rule,
        task_class,
        count(*) as n,
        list_sort(list(distinct own_task_class)) as names
    from {{ ref('int_drift_questions') }}
    where task_class != own_task_class
    group by task_class
),

gone_tasks as (
    select
        'task_class_gone' as rule,
        task_class,
        count(*) as n
    from {{ ref('int_drift_questions') }}
    group by task_class
    having bool_and(side = 'baseline')
),

silent_models as (
    select
        task_class,
        model
    from {{ ref('int_drift_grids') }}
    where task_class not in (select task_class from gone_tasks)
    group by task_class, model
    having bool_and(collection = 'baseline')
),

gone_models as (
    select
        case when count(panel) > 0 then 'panel_member_gone' else 'model_gone' end as rule,
        task_class,
        case when count(panel) = 1 then min(panel) end as panel,
        [model] as models,
        count(panel) as n,
        list_sort(list(panel) filter (where panel is not null)) as names
    from silent_models
    left join {{ source('baseline', 'panel_members') }} using (task_class, model)
    group by task_class, model
),

-- Automatic panels are dealt afresh for each collection, so only declared ones can be said to change.
{% for side in ['baseline', 'checked'] %}
    {{ side }}_panels as (
        select
            panel,
            list_sort(list(model)) as members
        from {{ source(side, 'csv_rows') }}
        where kind = 'panels'
        group by panel
    ),
{% endfor %}

panel_pairs as (
    select
        panel,
        old.members as old_members,
        new.members as new_members,
        list_filter(old.members, lambda model: not list_contains(new.members, model)) as dropped
    from baseline_panels as old
    left join checked_panels as new using (panel)
    where (old.members is distinct from new.members)
),

dropped_seats as (
    select
        panel,
        unnest(dropped) as model
    from panel_pairs
),

dropped_members as (
    select
        'panel_member_gone' as rule,
        panel,
        [model] as models,
        1 as n,
        [panel] as names
    from dropped_seats
    where model not in (select model from silent_models)
),

changed_panels as (
    select
        'panel_changed' as rule,
        panel,
        list_filter(new_members, lambda model: not list_contains(old_members, model)) as models,
        coalesce(len(models), 0) as n
    from panel_pairs
    where n > 0 or (new_members is null and old_members not in (select members from checked_panels))
),

changes as (
    select * from changed_questions
    union all by name
    select * from moved_questions
    union all by name
    select * from gone_tasks
    union all by name
    select * from gone_models
    union all by name
    select * from dropped_members
    union all by name
    select * from changed_panels
)

select
    rule,
    task_class,
    panel,
    coalesce(models, []) as models,
    n,
    coalesce(names, []) as names
from changes
order by all
