-- One row per panel of two or more: how often all its members agree and are wrong.
{{ consensus_by_panel(ref('panel_members'), ref('int_panel_cells'), ref('int_panel_questions'), ref('questions')) }}
