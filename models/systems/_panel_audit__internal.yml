models:
  - name: int_system_differences
    description: One row per panel, outcome and pair of systems, with their difference, its interval and its t.
  - name: int_system_estimates
    description: One row per panel, reading, outcome and system, with the estimate, its variance and its interval.
  - name: int_system_items
    description: One row per panel, reading and kind of item, with their number and the weight of their label.
  - name: int_system_terms
    description: One row per panel, reading, outcome, system and group, with its part in the estimate's error.
  - name: int_battles
    config:
      meta: {empty_without: [int_pair_sides]}
    description: One row per panel and kind of battle, with its outcome by the panel, by the label, and corrected.
  - name: int_battle_systems
    description: One row per panel and system that was in a battle, with its counts and any doubt.
  - name: int_battle_sums
    description: One row per panel, pair of systems and group, with the sums that ratings are fitted to.
