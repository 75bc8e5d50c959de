-- Each panel in every dated collection that has a panel of its name, in a task class of the same name.
with members as (
    select collection, task_class, panel, list_sort(list(model)) as members
    from panel_members
    where (task_class, panel) in (select (task_class, panel) from detailed_panels where is_detailed)
    group by all
),

unanimous as (
    select
        collection, task_class, panel, error_rate, error_low, error_high, error_bound, verdict,
        sum(n_questions) as n_questions, sum(n_wrong) as n_wrong
    from agreement_verdict
    where slice_kind = 'all' and votes_to = n_members and band = 1
    group by all
)

select
    collection,
    task_class,
    panel,
    collections.collected_at,
    collections.is_simulated,
    members.members,
    summary.majority_accuracy,
    summary.majority_accuracy_low,
    summary.majority_accuracy_high,
    unanimous.n_questions,
    unanimous.n_wrong,
    unanimous.error_rate,
    unanimous.error_low,
    unanimous.error_high,
    unanimous.error_bound,
    unanimous.verdict
from members
inner join collections using (collection)
inner join panel_summary as summary using (collection, task_class, panel)
left join unanimous using (collection, task_class, panel)
where collections.collected_at is not null
qualify count(*) over (partition by task_class, panel) > 1
order by task_class, panel, try_cast(collected_at as timestamptz), collected_at, collection
