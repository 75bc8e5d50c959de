-- One row per side, panel and question.
-- The baseline's panels are seated on both sides: automatic ones would otherwise have other members.
with members as (
    select members.* replace (sides.side as collection)
    from {{ source('baseline', 'panel_members') }} as members
    cross join (values ('baseline'), ('checked')) as sides (side)
),

cells as (
    {{ panel_cells('members', ref('int_drift_grids')) }}
)

select * from ({{ panel_questions('cells') }})
