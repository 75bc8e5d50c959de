-- One row per ladder that a panel is on: its own rankings, and its pool's.
with rankings as (
    {{ panel_rankings(ref('panel_members'), ref('model_summary'), ref('questions')) }}
)

{{ ranked_groups(ref('panel_members'), 'rankings') }}
