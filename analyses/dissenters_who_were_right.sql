-- When one member stands against mates who agree, how often is it the one that is right?
with cells as (
    select
        *,
        count(*) filter (where not is_replicated) over (partition by collection, panel, question_id) as n_alone
    from {{ ref('panel_answers') }}
    where coding = 'label_free'
)

select
    collection,
    task_class,
    panel,
    model,
    count(*) as n_dissents,
    avg(is_correct::integer) as right_rate
from cells
where n_alone = 1 and not is_replicated
group by collection, task_class, panel, model
order by collection, task_class, panel, model
