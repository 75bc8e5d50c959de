-- One row per panel with golds: the commonest one, and the key that stands for it.
{{ commonest_gold(ref('int_panel_labels')) }}
