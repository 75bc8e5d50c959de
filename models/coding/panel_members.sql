-- One row per member of a panel, in each task class that all its members answered.
with summaries as (
    select * from {{ ref('model_summary') }}
),

declared as (
    select
        collection,
        panel,
        model,
        max(pool) over (partition by collection, panel) as pool
    from {{ ref('stg_csv_rows') }}
    where kind = 'panels'
),

ranked as (
    select
        collection,
        model,
        count(*) over (partition by collection) as n_models,
        row_number() over (
            partition by collection order by sum(n_correct) / nullif(sum(n_graded), 0) desc nulls last, model asc
        ) - 1 as place
    from summaries
    where collection not in (select collection from declared)
    group by collection, model
),

-- Without declared panels, up to five models form one panel. More are dealt into trios in order of accuracy.
dealt as (
    select
        collection,
        case when n_models <= 5 then 'all' else 'auto-' || (place % (n_models // 3) + 1) end as panel,
        model,
        case when n_models > 5 then 'auto' end as pool
    from ranked
    where n_models <= 5 or place < n_models // 3 * 3
),

panels as (
    select * from declared  -- noqa: AM07
    union all
    select * from dealt
),

members as (
    {{ members_by_task('panels', 'summaries') }}
),

-- Each criterion of a sheet may have one judge of its own, and so be answered by none of the dealt panels.
lone_judges as (
    select
        collection,
        task_class,
        'all' as panel,
        min(model) as model,
        1 as n_members
    from summaries
    anti join declared using (collection)
    anti join members using (collection, task_class)
    group by collection, task_class
    having count(*) = 1
)

select * from members  -- noqa: AM07
union all by name
select * from lone_judges
order by collection, task_class, panel, model
