-- One row per question that has a label or waits for one, with the stratum that a plan may draw it from.
-- Labels that follow one panel's votes would bias another's figures, so with several panels there are no strata.
with only_panels as (
    select
        collection,
        task_class,
        min(panel) as panel
    from {{ ref('panel_members') }}
    group by collection, task_class
    having count(distinct panel) = 1
),

labels as (
    select * exclude (system) from {{ ref('int_panel_labels') }}
),

scored as (
    select distinct
        collection,
        task_class,
        system
    from {{ ref('system_scores') }}
    where system is not null
)

select
    collection,
    task_class,
    question_id,
    scored.system,
    labels.band,
    labels.answer,
    coalesce(labels.stratum::varchar, '') as stratum,
    ({{ waits_for_label() }}) = false as is_labelled,
    case
        when scored.system is not null
            then {{ fewest_labels_of_a_system() }} - count(gold) over (partition by collection, task_class, system)
    end as n_system_lacks
from {{ ref('questions') }}
left join only_panels using (collection, task_class)
left join scored using (collection, task_class, system)
left join labels using (collection, task_class, panel, question_id)
where not is_left_out and not is_disputed
