-- One row per row of int_lift, without the bootstrap, so that the other draws need not wait for it.
{{ lift_counts(ref('int_lift_patterns'), ref('int_panel_rankings')) }}
