-- One row per judge and label: how many of the questions with that gold it caught, and how often it gave the label.
{% set judge = 'collection, task_class, judge, is_panel' %}
{% set rates = {'recall': 'gold', 'precision': 'said'} %}

-- A rate's labels are worth at most Kish's size, and less where the rarer outcome has the larger weights.
with sized as (
    select
        {% for name, side in rates.items() %}
            caught_weight / nullif({{ side }}_weight, 0) as {{ name }},
            pow({{ side }}_weight, 2) / greatest(
                nullif({{ side }}_squares, 0),
                caught_squares * (1 - {{ name }}) / nullif({{ name }}, 0)
                + ({{ side }}_squares - caught_squares) * {{ name }} / nullif(1 - {{ name }}, 0)
            ) as {{ name }}_size,
        {% endfor %}
        *
    from {{ ref('int_class_totals') }}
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
