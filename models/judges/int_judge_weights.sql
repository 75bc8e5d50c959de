-- One row per question of a task class that is not labelled in full: the estimator's weight.
-- All its judges take the strata of one panel, so that they compare: the one whose votes the labels follow, or else
-- the first.
{% set task = 'collection, task_class' %}

with unfinished as (
    select * from {{ ref('int_left_to_label') }}
    where n_left_to_label > 0
),

panels as (
    select
        {{ task }},
        panel
    from {{ ref('panel_members') }}
    left join {{ ref('int_label_mix') }} using ({{ task }}, panel)
    qualify row_number() over (
        partition by {{ task }}
        order by coalesce(list_has_any(labels_differ_in, ['votes', 'answer']), false) desc, panel asc
    ) = 1
),

strata as (
    select
        collection,
        question_id,
        stratum
    from {{ ref('int_panel_labels') }}
    semi join panels using ({{ task }}, panel)
    semi join unfinished using ({{ task }})
),

-- The questions that a member left unanswered are a stratum of their own.
items as (
    select
        {{ task }},
        question_id,
        strata.stratum,
        -- The scorecard needs a gold. Elsewhere, a grade is a label too.
        gold is not null or (is_ranked and not has_fixed_options and scale is null) as has_label,
        case when has_label then 'own' end as layer,
        case when has_label then 0 end as outcome,
        1 as n
    from {{ ref('questions') }}
    semi join unfinished using ({{ task }})
    left join strata using (collection, question_id)
    where not is_left_out and (has_label or ({{ waits_for_label() }}))
)

select
    {{ task }},
    question_id,
    -- Decimals add up alike in any order.
    weight::decimal(18, 9) as weight,
    is_seen
from ({{ weighted('items', task) }})
