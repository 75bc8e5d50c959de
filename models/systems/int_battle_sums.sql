-- One row per panel, pair of systems and group: the sums that ratings are fitted to. A system goes by its `place`.
{% set panel = 'collection, task_class, panel' %}

with systems as (
    select * from {{ ref('int_battle_systems') }}
),

placed as (
    select
        battles.*,
        a.place as place_a,
        b.place as place_b
    from {{ ref('int_battles') }} as battles
    {% for side in ['a', 'b'] %}
        inner join systems as {{ side }}
            on
                battles.collection = {{ side }}.collection and battles.task_class = {{ side }}.task_class
                and battles.panel = {{ side }}.panel and battles.system_{{ side }} = {{ side }}.system
    {% endfor %}
)

select
    {{ panel }},
    place_a,
    place_b,
    -- Battles without a group have the number 0, and each of them counts by itself.
    if(group_id is null, 0, hash(group_id) | 1)::ubigint as group_number,
    {% for outcome in ['judged', 'gold', 'corrected'] %}
        sum(if({{ outcome }} is null, 0, n))::double as {{ outcome }}_battles,
        round(coalesce(fsum(n * {{ outcome }}), 0), 7) as {{ outcome }}_wins,
        round(coalesce(fsum(n * {{ outcome }} * {{ outcome }}), 0), 7) as {{ outcome }}_squares,
    {% endfor %}
    round(fsum(n * added_variance), 7) as added_variance
from placed
group by {{ panel }}, place_a, place_b, group_id
