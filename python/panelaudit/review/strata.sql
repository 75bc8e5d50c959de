-- One row per stratum: its counts, and in random order as many of its waiting questions as a plan could take.
with items as (
    select
        *,
        not is_labelled and question_id in (
            select question_id from int_review_candidates
            where collection = $collection and kind = 'unlabelled' and ($include_reviewed or not is_reviewed)
        ) as is_waiting,
        md5($seed::varchar || ':' || question_id) as lot
    from int_plan_items
    where collection = $collection and list_contains($task_classes, task_class)
),

placed as (
    select
        *,
        row_number() over (partition by task_class, stratum, is_waiting order by lot) as place,
        row_number() over (partition by task_class, stratum, is_waiting, system order by lot) as place_in_system
    from items
)

select
    task_class,
    band,
    answer,
    count(*) as n_items,
    count(*) filter (where is_labelled) as n_labels,
    count(*) filter (where is_waiting) as n_waiting,
    coalesce(
        list((question_id, place, system, n_system_lacks) order by place)
        filter (where is_waiting and (place <= $budget or place_in_system <= n_system_lacks)),
        []
    ) as waiting
from placed
group by task_class, stratum, band, answer
order by task_class, stratum
