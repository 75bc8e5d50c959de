models:
  - name: int_flip_draws
    description: >-
      One row per ladder row with a model-given grade: its figures when some of those grades are flipped.
  - name: int_flip_patterns
    description: >-
      One row per ladder row and effect that flipping one model-given grade has, with the number of such
      answers.
  - name: int_lift
    description: >-
      One row per panel or pool, coding, ranking and quintile, and one more under the ranking 'pooled'.
  - name: int_lift_counts
    description: >-
      One row per row of int_lift, without the bootstrap.
  - name: int_lift_intervals
    description: >-
      One row per ladder row with a question: the bootstrap interval of its lift.
  - name: int_lift_patterns
    description: >-
      One row per ladder row and pattern of counts, with the number of questions that show it.
  - name: int_null_draws
    description: >-
      One row per panel or pool, ranking, quintile and null model: what k_replicated would be under it.
  - name: int_panel_bits
    description: >-
      One row per set of a panel's questions and 64 slots.
