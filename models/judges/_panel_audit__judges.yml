models:
  - name: judge_quality
    description: >-
      One row per judge, in the task classes with fixed options or a scale: the scorecard. A model counts on
      the questions with a gold and its readable answer, and a panel on those that all its members answered.
      Each label is weighted by the questions like it, so the figures stand for the unlabelled ones too.
    config:
      meta: {key: [collection, task_class, judge, is_panel]}
    columns:
      - &collection
        name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - &task_class
        name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - &judge
        name: judge
        data_type: varchar
        description: A model, or a panel under its own name.
      - &is_panel
        name: is_panel
        data_type: boolean
        description: Whether the row is about a panel.
      - name: n_questions
        data_type: bigint
        description: The questions that it counts on.
      - name: accuracy
        data_type: double
        description: The share of them that it got right.
      - name: constant_answer
        data_type: varchar
        description: The best single answer to give to all of them. On a scale it is a whole number.
      - name: constant_accuracy
        data_type: double
        description: The accuracy of always giving that answer.
      - name: beats_constant
        data_type: boolean
        description: Whether accuracy is above constant_accuracy.
      - name: same_answer_rate
        data_type: double
        description: The share of the questions to which it gives its own commonest answer.
      - name: hardly_varies
        data_type: boolean
        description: >-
          Whether that share is 90% or more, and the golds leave their commonest value at least twice as
          often.
      - name: balanced_accuracy
        data_type: double
        description: For labels, the mean over the gold's labels of the share caught.
      - name: kappa
        data_type: double
        description: For labels, Cohen's kappa with the gold. A constant answer has 0.
      - name: mean_offset
        data_type: double
        description: For scores, the mean of the score less the gold.
      - name: mean_distance
        data_type: double
        description: For scores, the mean absolute distance from the gold.
      - name: spearman
        data_type: double
        description: For scores, the rank correlation with the gold; null where either never varies.
      - name: follows_gold
        data_type: boolean
        description: >-
          For scores, whether spearman is clearly above zero, allowing for weights and groups. A panel without
          that is never certified.
      - name: unseen_rate
        data_type: double
        description: The share of the task class's questions that are unlike any labelled one. The figures leave them out.
      - name: rank
        data_type: bigint
        description: Its place in the task class by kappa or spearman, the best first.
      - name: accuracy_low
        data_type: double
        description: The lower end of the 95% bootstrap interval of accuracy.
      - name: accuracy_high
        data_type: double
        description: Its upper end.
      - name: balanced_accuracy_low
        data_type: double
        description: The lower end of the 95% bootstrap interval of balanced_accuracy.
      - name: balanced_accuracy_high
        data_type: double
        description: Its upper end.
      - name: kappa_low
        data_type: double
        description: The lower end of the 95% bootstrap interval of kappa.
      - name: kappa_high
        data_type: double
        description: Its upper end.
      - name: mean_offset_low
        data_type: double
        description: The lower end of the 95% bootstrap interval of mean_offset.
      - name: mean_offset_high
        data_type: double
        description: Its upper end.
      - name: mean_distance_low
        data_type: double
        description: The lower end of the 95% bootstrap interval of mean_distance.
      - name: mean_distance_high
        data_type: double
        description: Its upper end.
      - name: spearman_low
        data_type: double
        description: The lower end of the 95% bootstrap interval of spearman.
      - name: spearman_high
        data_type: double
        description: Its upper end.

  - name: class_errors
    description: >-
      One row per judge and label, in the task classes with fixed options: what it catches and what it misses.
      The counts are plain, and the rates are weighted as in judge_quality.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, judge, is_panel, gold]}
    columns:
      - *collection
      - *task_class
      - *judge
      - *is_panel
      - name: gold
        data_type: varchar
        description: The label's text, or its letter where texts are not stored.
      - name: n_gold
        data_type: bigint
        description: The judge's questions that have this gold.
      - name: n_said
        data_type: bigint
        description: Those of its labelled questions to which it gave this label.
      - name: n_caught
        data_type: bigint
        description: Those that are both.
      - name: recall
        data_type: double
        description: n_caught over n_gold.
      - name: recall_low
        data_type: double
        description: The lower end of the 95% Wilson interval of recall.
      - name: recall_high
        data_type: double
        description: Its upper end.
      - name: precision
        data_type: double
        description: n_caught over n_said.
      - name: precision_low
        data_type: double
        description: The lower end of the 95% Wilson interval of precision.
      - name: precision_high
        data_type: double
        description: Its upper end.

  - name: rater_agreement
    description: >-
      One row for a task class's raters, and one for each panel where there are fixed options or a scale: how
      well they agree among themselves.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, among, is_panel]}
    columns:
      - *collection
      - *task_class
      - name: among
        data_type: varchar
        description: >-
          `raters`, or a panel's name.
      - *is_panel
      - name: n_raters
        data_type: bigint
        description: The raters, or the members.
      - name: n_questions
        data_type: bigint
        description: The questions with two or more of their values.
      - name: alpha
        data_type: double
        description: >-
          Krippendorff's alpha: nominal for labels, interval for scores. 1 is full agreement and 0 is chance.
          Null where all values are equal.

  - name: replacement_test
    description: >-
      One row per judge and handicap: the alternative annotator test of whether it can stand in for a rater.
      There is none where no rater shares 30 questions with the judge and another rater.
    config:
      meta: {key: [collection, task_class, judge, is_panel, epsilon]}
    columns:
      - *collection
      - *task_class
      - *judge
      - *is_panel
      - name: epsilon
        data_type: double
        description: >-
          The handicap that the judge is allowed for being cheaper: 0.1, 0.15 or 0.2.
      - name: n_raters
        data_type: bigint
        description: The raters that it was held against.
      - name: n_beaten
        data_type: bigint
        description: Those whose lead over it is shown to be under epsilon.
      - name: winning_rate
        data_type: double
        description: n_beaten over n_raters.
      - name: advantage
        data_type: double
        description: >-
          The share of questions where it is at least as near to the other raters as the rater is, averaged
          over the raters.
      - name: can_stand_in
        data_type: boolean
        description: Whether winning_rate is a half or more.

  - name: position_bias
    description: >-
      One row per model that judged pairs readably in both orders: whether it leans to one slot.
    config:
      meta: {key: [collection, task_class, model]}
    columns:
      - *collection
      - *task_class
      - name: model
        data_type: varchar
        description: "{{ doc('model') }}"
      - name: n_pairs
        data_type: bigint
        description: The pairs that it judged readably both ways.
      - name: n_consistent
        data_type: bigint
        description: Those with one verdict in both orders. A tie both times counts.
      - name: n_first
        data_type: bigint
        description: Those where it picked whichever came first.
      - name: n_second
        data_type: bigint
        description: Those where it picked whichever came second.
      - name: p_value
        data_type: double
        description: The two-sided exact binomial test of n_first against n_second; null where both are 0.
