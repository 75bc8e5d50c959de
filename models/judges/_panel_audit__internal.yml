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
