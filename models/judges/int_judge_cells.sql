-- One row per judge, group, answer, gold and weight: how many labelled questions are like that.
select
    collection,
    task_class,
    judge,
    is_panel,
    group_id,
    scale,
    tolerance,
    said,
    case when scale is null then if(list_contains(golds, said), said, golds[1]) end as gold,
    score,
    case when scale is not null then golds[1]::double end as gold_score,
    coalesce(is_correct, false) as is_correct,
    coalesce(weights.weight, 1) as weight,
    count(*) as n
from {{ ref('int_judge_answers') }}
left join {{ ref('int_judge_weights') }} as weights using (collection, task_class, question_id)
where golds is not null
group by all
