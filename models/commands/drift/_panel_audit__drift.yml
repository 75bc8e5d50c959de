sources:
  - name: baseline
    description: >-
      The accepted collection, in `panel-audit check --baseline`. The command makes these views of its tables.
    tables:
      - {name: answer_grid}
      - {name: model_summary}
      - {name: panel_members}
      - {name: questions}
      - {name: csv_rows, description: Only the rows of `panels.csv` tell a declared panel from an automatic one.}
  - name: checked
    description: Such views of the collection that is checked.
    tables:
      - {name: answer_grid}
      - {name: questions}
      - {name: csv_rows}

models:
  - name: int_drift_answer_counts
    description: >-
      One row per figure that needs no label, and side: the counts of what each model says, and of how the models
      agree.
  - name: int_drift_changes
    description: >-
      One row per difference between the two collections that needs no statistics.
  - name: int_drift_grids
    description: >-
      One row per side and answer: both grids as one.
  - name: int_drift_labelled_counts
    description: >-
      One row per figure that needs labels, and side: its counts by unit of questions.
  - name: int_drift_pairs
    description: >-
      One row per pair of models whose agreement is tested: panels' mates, and all pairs where there are few.
  - name: int_drift_panel_questions
    description: >-
      One row per side, panel and question.
  - name: int_drift_questions
    description: >-
      One row per side and question.
  - name: int_drift_seats
    description: >-
      One row per panel of the baseline, with its members.
  - name: int_drift_shared_ids
    description: >-
      One row per question id that both collections have, and how the question has changed.
  - name: int_drift_sizes
    description: >-
      One row per task class that both collections have: its labelled questions.
  - name: int_drift_task_matches
    description: >-
      One row per task class of the new collection that has a counterpart in the baseline.
  - name: int_drift_tests
    description: >-
      One row per test that has questions on both sides.
  - name: int_drift_units
    description: >-
      One row per comparison, side and question.
