-- One row per judge and label: the questions that have it as their gold, those that the judge gave it, and those
-- with both. Each is counted, and has the sums of its weights and of their squares.
{% set judge = 'collection, task_class, judge, is_panel' %}

with sides as (
    {{ by_label(ref('int_judge_cells')) }}
),

tasks as (
    select
        collection,
        task_class,
        any_value(options) as options
    from {{ ref('questions') }}
    where has_fixed_options
    group by all
)

select
    {{ judge }},
    {% for side in ['gold', 'said', 'caught'] %}
        sum(sides.n_{{ side }})::bigint as n_{{ side }},
        sum(sides.n_{{ side }} * sides.weight) as {{ side }}_weight,
        internal.stable(fsum(sides.n_{{ side }} * pow(sides.weight, 2))) as {{ side }}_squares,
    {% endfor %}
    sides.letter,
    {{ option_name('sides.letter', 'tasks.options') }} as gold
from sides
inner join tasks using (collection, task_class)
where sides.letter is not null
group by all
