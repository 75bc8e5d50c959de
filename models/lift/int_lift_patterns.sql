-- One row per ladder row and pattern of counts, with the number of questions that show it.
{{ lift_patterns(ref('int_panel_questions'), ref('int_panel_rankings')) }}
