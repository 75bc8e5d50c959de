-- One row per panel or pool and category with enough questions.
with panels as (
    {{ panel_groups(ref('panel_members')) }}
),

counts as (
    {{ consensus_counts(ref('int_panel_cells'), ref('int_panel_questions'), ref('questions'), 'panels', 'category') }}
)

select * rename (slice as category) from counts
where n_distinct_questions >= {{ var('min_category_size') }}
order by collection, task_class, panel, slice
