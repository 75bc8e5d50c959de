-- One row per judge and label: how many of the questions with that gold it caught, and how often it gave the label.
{% set judge = 'collection, task_class, judge, is_panel' %}
{% set rates = {'recall': 'gold', 'precision': 'said'} %}

with rated as (
    select
        {% for name, side in rates.items() %}
            caught_weight / nullif({{ side }}_weight, 0) as {{ name }},
        {% endfor %}
        *
    from {{ ref('int_class_totals') }}
),

groups as (
    select
        {{ judge }},
        letter,
        {% for side in ['gold', 'said', 'caught'] %}
            fsum(sides.n_{{ side }} * sides.weight) as group_{{ side }},
        {% endfor %}
        group_id
    from ({{ by_label(ref('int_judge_cells')) }}) as sides
    where group_id is not null
    group by all
),

clustered as (
    select
        {% for name, side in rates.items() %}
            internal.stable(fsum(pow(group_caught - {{ name }} * group_{{ side }}, 2))) as {{ name }}_spread,
        {% endfor %}
        {{ judge }},
        letter
    from groups
    inner join rated using ({{ judge }}, letter)
    group by all
),

-- A rate's labels are worth at most Kish's size. They are worth less where the rarer outcome has the larger weights,
-- or where the misses gather in groups.
sized as (
    select
        {% for name, side in rates.items() %}
            pow({{ side }}_weight, 2) / greatest(
                nullif({{ side }}_squares, 0),
                caught_squares * (1 - {{ name }}) / nullif({{ name }}, 0)
                + ({{ side }}_squares - caught_squares) * {{ name }} / nullif(1 - {{ name }}, 0),
                {{ name }}_spread / nullif(internal.share_variance({{ name }}), 0)
            ) as {{ name }}_size,
        {% endfor %}
        *
    from rated
    left join clustered using ({{ judge }}, letter)
)

select
    {{ judge }},
    gold,
    n_gold,
    n_said,
    n_caught,
    recall,
    wilson_low(recall * recall_size, recall_size) as recall_low,
    wilson_high(recall * recall_size, recall_size) as recall_high,
    precision,
    wilson_low(precision * precision_size, precision_size) as precision_low,
    wilson_high(precision * precision_size, precision_size) as precision_high
from sized
order by {{ judge }}, gold
