-- One row per ranking and question that has a score in it; for leave_panel_out, per panel too.
with rankings as (
    select * from {{ ref('int_panel_rankings') }}
    where not is_pool
),

difficulty as (
    {{ question_difficulty(ref('panel_members'), 'rankings', ref('questions'), ref('answer_grid')) }}
)

select * from difficulty
