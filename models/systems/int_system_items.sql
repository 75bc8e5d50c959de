-- One row per panel, reading and kind of item, where there are fixed options or a scale: how many items are alike in
-- all that a system's score depends on, and the weight of their label.
-- Beside the reading `standing`, `labels_only` has no strata, and `first_gold` undoes a one-sided review.
{% set panel = 'collection, task_class, panel' %}

with panels as (
    select distinct {{ panel }} from {{ ref('panel_members') }}
),

items as (
    select
        {{ panel }},
        system,
        group_id,
        scale,
        options,
        golds,
        first_golds,
        is_left_out,
        gold_review,
        stratum,
        case when scale is null then answer end as said,
        case when scale is not null then rules.score_of(answer_key) end as said_score,
        case when golds is not null then layer_if_labelled end as layer,
        is_checked
    from ({{ scored_items('panels', ref('int_questions'), ref('int_panel_labels'), ref('int_gold_reviews')) }})
    where has_fixed_options or scale is not null
),

readings as (
    select
        *,
        'standing' as reading
    from items
    where not is_left_out
    union all
    select
        * replace (null as stratum, null as said, null as said_score, 'own' as layer, true as is_checked),
        'labels_only' as reading
    from items
    where not is_left_out and golds is not null
    union all
    select
        * replace (first_golds as golds, if(first_golds is null, null, 'own') as layer),
        'first_gold' as reading
    from items
    where gold_review = 'one_sided'
),

cells as (
    select
        {{ panel }},
        reading,
        system,
        group_id,
        scale,
        stratum,
        said,
        said_score,
        layer,
        case when scale is null then list_transform(golds, lambda gold: {{ option_name('gold', 'options') }}) end
            as gold_labels,
        case when scale is not null then golds[1]::double end as gold_score,
        -- The weights depend only on whether the outcome is known, so any number will do.
        case when golds is not null and is_checked then 0 end as outcome,
        count(*) as n
    from readings
    group by all
),

weights as (
    {{ weighted('cells', panel ~ ', reading') }}
)

select * exclude (outcome) from weights
