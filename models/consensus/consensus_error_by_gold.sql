-- One row per panel or pool and gold option, where every question has the same options.
-- No minimum size: the rare gold is the one that a lenient panel gets wrong.
{% set gold_name = "if(has_fixed_options, array_to_string(" ~ gold_names('questions') ~ ", ' or '), null)" %}

with panels as (
    {{ panel_groups(ref('panel_members')) }}
),

counts as (
    {{ consensus_counts(ref('int_panel_cells'), ref('int_panel_questions'), ref('questions'), 'panels', gold_name) }}
)

select * rename (slice as gold) from counts
order by collection, task_class, panel, slice
