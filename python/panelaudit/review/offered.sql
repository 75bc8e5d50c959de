-- One row per candidate that is offered, in the order of the sheet.
-- Each kind is cut at its limit. Suspect and random golds are shuffled together, and planned labels are shuffled too.
with candidates as (
    select
        *,
        kind = 'unlabelled' and question_id in (select unnest($planned::varchar[])) as is_planned,
        row_number() over (
            partition by kind order by priority, md5($seed::varchar || ':' || question_id), model
        ) <= $limits[list_position($kinds, kind)] as is_first
    from int_review_candidates
    where collection = $collection and list_contains($task_classes, task_class) and ($include_reviewed or not is_reviewed)
),

offered as (
    select
        *,
        count(*) over (partition by kind) as n_available,
        row_number() over (
            partition by kind order by not is_planned, priority, md5($seed::varchar || ':' || question_id), model
        ) as place
    from candidates
    where kind != 'random_gold' or question_id not in (select question_id from candidates where kind = 'suspect_gold' and is_first)
)

select offered.*, output, output_a, output_b, reference
from offered
left join (select collection, question_id, output, output_a, output_b, reference from main.questions) using (collection, question_id)
where place <= $limits[list_position($kinds, kind)] or place = 1
order by
    greatest(2, list_position($kinds, kind)),
    case when kind like '%_gold' or is_planned then md5($seed::varchar || ':row:' || question_id) end,
    place
