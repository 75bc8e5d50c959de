-- One row per cell and coding. A cell is a panel, one of its questions and one member as the primary.
{% for coding in codings() %}
    select
        collection,
        task_class,
        panel,
        '{{ coding }}' as coding,
        question_id,
        model,
        is_correct,
        n_mates_{{ coding }} > 0 as is_replicated
    from {{ ref('int_panel_cells') }}
    where status = 'graded'
    {{ 'union all' if not loop.last }}
{% endfor %}
