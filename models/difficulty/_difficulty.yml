models:
  - name: question_difficulty
    description: >-
      One row per ranking and question that has a score in it; under leave_panel_out, per panel too.
    config:
      meta: {key: [collection, ranking, panel, question_id]}
    columns:
      - name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - name: ranking
        data_type: varchar
        description: "{{ doc('ranking') }}"
      - name: panel
        data_type: varchar
        description: The panel that was left out; null in the other rankings.
      - name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - name: score
        data_type: double
        description: The share of correct answers, or minus the supplied difficulty. Lower is harder.
      - name: quintile
        data_type: integer
        description: "{{ doc('quintile') }}"
