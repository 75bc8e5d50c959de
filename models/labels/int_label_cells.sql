-- One row per panel and set of int_panel_labels rows that agree in all that a verdict depends on, with their count.
select
    collection,
    task_class,
    panel,
    votes,
    has_answer,
    band,
    votes_from,
    answer,
    category,
    system,
    group_id,
    stratum,
    layer,
    outcome,
    status,
    is_right,
    is_counted,
    was_right,
    gold_review,
    is_stratum_seen,
    count(*) as n
from {{ ref('int_panel_labels') }}
group by all
