-- One row per member of a panel: how it does beside the panel's own answer, with each label at its weight.
{% set member = 'collection, task_class, panel, model' %}

with outcomes as (
    select
        {{ member }},
        labels.group_id,
        labels.weight,
        labels.is_right as is_a_right,
        cells.is_correct as is_b_right,
        if(labels.votes = 1 and labels.scale is null, cells.is_correct, labels.is_right) as is_right_with_ties,
        count(*) as n
    from {{ ref('int_panel_cells') }} as cells
    inner join {{ ref('int_panel_labels') }} as labels using (collection, task_class, panel, question_id)
    where cells.status = 'graded'
    group by all
),

with_ties as (
    select
        {{ member }},
        internal.stable(fsum(n * weight * is_right_with_ties::integer)) / nullif(internal.stable(fsum(n * weight)), 0)
            as tiebreaker_accuracy
    from outcomes
    group by all
)

select
    {{ member }},
    b_accuracy as accuracy,
    with_ties.tiebreaker_accuracy,
    n_only_a_right as n_majority_only,
    n_only_b_right as n_member_only,
    effective_only_a as effective_majority_only,
    effective_only_b as effective_member_only
from ({{ contest('outcomes', member) }})
inner join with_ties using ({{ member }})
