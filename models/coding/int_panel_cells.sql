-- One row per panel, member and question that every member gave a readable answer to.
{{ panel_cells(ref('panel_members'), ref('answer_grid')) }}
