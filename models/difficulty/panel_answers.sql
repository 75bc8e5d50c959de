-- One row per cell and coding. A cell is a panel, one of its questions and one of its members.
{% set quintiles = rankings() | join('_quintile, ') ~ '_quintile' %}

with cells as (
    select
        cells.*,
        {{ quintiles }}
    from {{ ref('int_panel_cells') }} as cells
    inner join {{ ref('int_panel_questions') }} using (collection, panel, question_id)
    where cells.status = 'graded' and cells.n_members > 1
)

{% for coding in codings() %}
    select
        collection,
        task_class,
        panel,
        '{{ coding }}' as coding,
        question_id,
        model,
        is_correct,
        n_mates_{{ coding }} > 0 as is_replicated,
        {{ quintiles }}
    from cells
    {{ 'union all' if not loop.last }}
{% endfor %}
