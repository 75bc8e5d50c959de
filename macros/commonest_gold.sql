{#
    One row per panel with golds: the commonest one, and the key that the panel's right answers to it mostly have.
    On a scale, it is the whole number that is right most often. `panel_labels` is shaped like int_panel_labels.
#}
{% macro commonest_gold(panel_labels) %}
    {% set panel = 'collection, task_class, panel' %}

    with labels as (
        select * from {{ panel_labels }}
        where status = 'graded'
    ),

    golds as (
        select
            *,
            unnest(list_distinct(golds)) as gold
        from labels
        where scale is null
    ),

    by_answer as (
        select
            {{ panel }},
            gold,
            answer_key,
            sum(weight) as weight,
            count(*) as n_questions,
            count(*) filter (where is_right) as n_right
        from golds
        group by all
    ),

    commonest as (
        select
            {{ panel }},
            gold,
            internal.stable(fsum(weight)) as gold_weight,
            (max((n_right, answer_key)) filter (where n_right > 0 and answer_key is not null))[2] as answer_key
        from by_answer
        group by {{ panel }}, gold
        qualify row_number() over (
            partition by {{ panel }} order by gold_weight desc, sum(n_questions) desc, sum(n_right) desc, gold asc
        ) = 1
    ),

    scores as (
        select
            {{ panel }},
            scale,
            tolerance,
            golds[1]::double as gold_score,
            sum(weight) as weight
        from labels
        where scale is not null and golds is not null
        group by all
    ),

    constants as (
        {{ best_constant_score('scores', panel) }}
    ),

    best as (
        select * from commonest
        union all by name
        select
            {{ panel }},
            rules.score_text(constant) as gold,
            weight as gold_weight
        from constants
    ),

    totals as (
        select
            {{ panel }},
            internal.stable(fsum(weight)) as total_weight
        from labels
        group by all
    )

    select
        {{ panel }},
        best.gold,
        best.answer_key,
        best.gold_weight / nullif(totals.total_weight, 0) as accuracy
    from best
    inner join totals using ({{ panel }})
{% endmacro %}
