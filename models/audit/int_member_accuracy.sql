-- One row per member of a panel: how it does beside the panel's own answer, with each label at its weight.
{% set member = 'collection, task_class, panel, model' %}

with outcomes as (
    select
        {{ member }},
        labels.group_id,
        labels.weight,
        cells.is_correct::integer as is_correct,
        labels.is_right::integer - cells.is_correct::integer as lead,
        if(labels.votes = 1 and labels.scale is null, cells.is_correct, labels.is_right)::integer as is_right_with_ties,
        count(*) as n
    from {{ ref('int_panel_cells') }} as cells
    inner join {{ ref('int_panel_labels') }} as labels using (collection, task_class, panel, question_id)
    where cells.status = 'graded'
    group by all
),

groups as (
    select
        {{ member }},
        sum(n * (lead = 1)::integer) as n_majority_only,
        sum(n * (lead = -1)::integer) as n_member_only,
        sum(n * weight) as total,
        sum(n * weight * is_correct) as correct,
        sum(n * weight * is_right_with_ties) as right_with_ties,
        sum(n * weight * (lead = 1)::integer) as majority_only,
        sum(n * weight * (lead = -1)::integer) as member_only,
        sum(n * pow(weight * lead, 2)) as own_squares,
        if(group_id is null, own_squares, pow(majority_only - member_only, 2)) as group_squares
    from outcomes
    group by {{ member }}, group_id
),

summed as (
    select
        {{ member }},
        internal.stable(fsum(columns(* exclude ({{ member }}))))
    from groups
    group by {{ member }}
)

select
    {{ member }},
    correct / nullif(total, 0) as accuracy,
    right_with_ties / nullif(total, 0) as tiebreaker_accuracy,
    n_majority_only::bigint as n_majority_only,
    n_member_only::bigint as n_member_only,
    -- The two counts of McNemar's test, shrunk to what weights and groups leave them worth.
    (majority_only + member_only) / nullif(greatest(own_squares, group_squares), 0) as worth,
    majority_only * worth as effective_majority_only,
    member_only * worth as effective_member_only
from summed
