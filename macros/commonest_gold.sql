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


{#
    A panel is lenient if it often `gives_commonest` where a question `has_other_gold`. In both macros, `labels` is a
    row of int_panel_labels and `commonest` a row of int_commonest_gold.
#}
{% macro has_other_gold(labels, commonest) -%}
    case
        when {{ labels }}.scale is null then not list_contains({{ labels }}.golds, {{ commonest }}.gold)
        else not rules.is_near({{ labels }}.golds[1]::double - {{ commonest }}.gold::double, {{ labels }}.tolerance)
    end
{%- endmacro %}


{% macro gives_commonest(labels, commonest) -%}
    case
        when {{ labels }}.scale is null then {{ labels }}.answer_key = {{ commonest }}.answer_key
        else rules.is_near(rules.score_of({{ labels }}.answer_key) - {{ commonest }}.gold::double, {{ labels }}.tolerance)
    end
{%- endmacro %}


{#
    For each `key` of `golds` (gold_score, scale, tolerance, weight): `constant`, the whole number that is near the
    most weight, and that `weight`. Each gold opens and closes a run of whole numbers, so a wide scale costs no more.
#}
{% macro best_constant_score(golds, key) %}
    with _runs as (
        select
            *,
            ceil(greatest(gold_score - tolerance - 1e-9, scale[1])) as lowest,
            floor(least(gold_score + tolerance + 1e-9, scale[2])) as highest
        from {{ golds }}
    ),
    _steps as (
        select {{ key }}, unnest([lowest, highest, highest + 1]) as constant, unnest([weight, 0, -weight]) as step
        from _runs
        where lowest <= highest
    ),
    _levels as (
        select {{ key }}, constant, internal.stable(fsum(fsum(step)) over (partition by {{ key }} order by constant)) as weight
        from _steps
        group by {{ key }}, constant
    )
    select * from _levels
    qualify row_number() over (partition by {{ key }} order by weight desc, constant desc) = 1
{% endmacro %}
