-- One row per panel and question that the router may learn from: the estimator's view of it.
-- An answer that nobody could grade counts as wrong, since leaving those out would flatter the rest. After a one-sided
-- review, so does one that is wrong under either gold.
with unresolved as (
    select distinct
        collection,
        question_id,
        answer_key
    from {{ ref('answer_grid') }}
    where grade = 'unresolved'
)

select
    collection,
    task_class,
    panel,
    question_id,
    labels.stratum::varchar as stratum,
    labels.group_id,
    labels.answer,
    labels.is_stratum_seen,
    labels.status = 'disputed' as is_disputed,
    coalesce(labels.gold_review = 'one_sided' and labels.was_right is not null, false) as keeps_first_gold,
    if(keeps_first_gold, 'own', labels.layer) as layer,
    case
        when keeps_first_gold then (not labels.was_right or (labels.status = 'graded' and not labels.is_right))::integer
        else labels.outcome
    end as outcome,
    unresolved.answer_key is not null and not labels.is_right and labels.has_answer as is_ungraded
from {{ ref('int_panel_labels') }} as labels
left join unresolved using (collection, question_id, answer_key)
where labels.is_counted or labels.status in ('unresolved', 'disputed') or keeps_first_gold
