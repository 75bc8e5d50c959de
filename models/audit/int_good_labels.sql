-- One row per task class with fixed options or a scale: the label that is the good one, if that is known, and the
-- outcome of system_scores that stands for the task class.
{% set task = 'collection, task_class' %}

with tasks as (
    select
        {{ task }},
        any_value(scale) as scale,
        coalesce(any_value(options), list_transform(any_value(scale), lambda score: printf('%.15g', score))) as labels
    from {{ ref('questions') }}
    where scale is not null or (has_fixed_options and options is not null)
    group by all
),

labels as (
    select
        {{ task }},
        scale,
        unnest(labels) as label,
        generate_subscripts(labels, 1) as place,
        len(labels) as n_labels,
        {{ goodness('task_class') }} as criterion_goodness
    from tasks
),

-- A higher score is the better one unless the criterion names a fault. A yes is good or bad as the criterion is.
weighed as (
    select
        labels.*,
        list_contains(manifests.good_labels::json::varchar[], label) as is_named,
        {{ side_of('label') }} as side,
        case
            when scale is not null then (2 * place - 3) * coalesce(criterion_goodness, 1)
            else coalesce({{ goodness('label') }}, side * criterion_goodness)
        end as goodness
    from labels
    inner join {{ ref('stg_manifests') }} as manifests using (collection)
),

chosen as (
    select
        {{ task }},
        scale,
        case
            when bool_or(is_named) then first(label order by is_named desc, place asc)
            when count(*) filter (where goodness = 1) = 1 then min(label) filter (where goodness = 1)
            -- Of two labels, the one that is not bad is the good one.
            when max(n_labels) = 2 and count(goodness) = 1 then min(label) filter (where goodness is null)
        end as good_label,
        first(label order by side desc nulls last, place asc) as first_label
    from weighed
    group by {{ task }}, scale
)

select
    {{ task }},
    good_label,
    if(scale is null, coalesce(good_label, first_label), 'score') as outcome,
    {{ direction_of('good_label', 'scale') }} as direction
from chosen
