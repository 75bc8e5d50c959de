-- One row per side and answer: both grids as one, with the side in place of the collection's name.
{% for side in ['baseline', 'checked'] %}
    select grid.* replace (placed.side as collection, placed.task_class as task_class)
    from {{ source(side, 'answer_grid') }} as grid
    inner join
        {{ ref('int_drift_questions') }} as placed
        on placed.side = '{{ side }}' and grid.question_id = placed.question_id
    {{ 'union all' if not loop.last }}
{% endfor %}
