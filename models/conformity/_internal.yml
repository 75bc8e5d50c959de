models:
  - name: int_conformity_pairs
    description: >-
      One row per task class with direct or reverse exposures, and one without each model in turn.
  - name: int_exposures
    description: >-
      One row per exposure: whether it counts, and whether the model moved to the answer shown.
