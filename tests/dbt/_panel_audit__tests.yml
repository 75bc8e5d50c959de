data_tests:
  - name: collections_pass_the_gate
    description: The gate has found no fault.
  - name: keys_are_unique
    description: Each public table has one row for each value of its key.
  - name: no_answer_is_lost
    description: The grid holds each staged answer once.
