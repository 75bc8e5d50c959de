-- A stored macro: the unanimous error of any panel, declared or not.
{% set threshold -%}
    coalesce((
        select (builds.variables ->> 'confidence_threshold')::double from {{ public('collection_builds') }} as builds
        where builds.collection = asked.collection
    ), {{ var('confidence_threshold') }})
{%- endset %}

with members as ({{ members_named(public('model_summary')) }}),

cells as ({{ panel_cells('members', public('answer_grid')) }}),

counted as ({{ panel_questions('cells') }}),

by_panel as ({{ consensus_by_panel('members', 'cells', 'counted', public('questions'), threshold) }})

select * from by_panel
order by collection, task_class
