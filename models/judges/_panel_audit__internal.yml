models:
  - name: int_class_totals
    config: {materialized: ephemeral}
    description: One row per judge and label, with the counts and the weights of its golds, its answers and both.
  - name: int_judge_weights
    description: One row per question of a task class that is not labelled in full, with the estimator's weight.
  - name: int_judge_answers
    config: {materialized: ephemeral}
    description: One row per judge and question with its readable answer, where there are fixed options or a scale.
  - name: int_judge_cells
    description: One row per judge, group, answer and gold, with the number of labelled questions like that.
  - name: int_judge_figures
    description: One row per judge, with the scorecard without its intervals.
  - name: int_rater_contests
    description: One row per judge and rater, with how often each is nearer to the other raters.
  - name: int_slot_counts
    description: One row per model that judged pairs in both orders, with how often it kept its verdict or the slot.
  - name: int_judge_contests
    description: One row per pair of judges that is compared, with how they do on the questions that both answered.
  - name: int_double_labels
    description: One row per person and question to which several people gave a first label.
    config:
      contract: {enforced: true}
      meta: {empty_without: [stg_reviews]}
    columns:
      - {name: collection, data_type: varchar, description: "{{ doc('collection') }}"}
      - {name: task_class, data_type: varchar, description: "{{ doc('task_class') }}"}
      - {name: question_id, data_type: varchar, description: "{{ doc('question_id') }}"}
      - {name: rater, data_type: varchar, description: Who gave the label.}
      - {name: label, data_type: varchar, description: "The option's letter, or the text."}
