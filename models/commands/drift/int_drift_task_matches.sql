-- One row per task class of the checked collection that has a counterpart in the baseline.
with old_tasks as (
    select distinct
        task_class,
        is_choice
    from {{ source('baseline', 'questions') }}
),

new_tasks as (
    select distinct
        task_class as new_task_class,
        is_choice
    from {{ source('checked', 'questions') }}
),

candidates as (
    select
        new_task_class,
        task_class,
        'infinity'::double as weight
    from new_tasks
    inner join old_tasks on new_task_class = task_class
    union all
    select
        new_task_class,
        task_class,
        count(*) as weight
    from {{ ref('int_drift_shared_ids') }}
    where change is distinct from 'changed_question'
    group by all
),

evident as (
    select
        new_task_class,
        task_class
    from candidates
    qualify row_number() over (partition by new_task_class order by weight desc, task_class asc) = 1
),

-- If exactly one task class of a format went and one came, they are matched even with no question in common.
by_elimination as (
    select
        new_task_class,
        task_class
    from new_tasks
    inner join old_tasks using (is_choice)
    where
        new_task_class not in (select new_task_class from evident)
        and task_class not in (select task_class from evident)
    qualify count(*) over (partition by is_choice) = 1
)

select * from evident
union all
select * from by_elimination
