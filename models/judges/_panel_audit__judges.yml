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
        description: The share of the questions with this gold that it caught, with each label at its weight.
      - name: recall_low
        data_type: double
        description: The lower end of the 95% Wilson interval of recall.
      - name: recall_high
        data_type: double
        description: Its upper end.
      - name: precision
        data_type: double
        description: The share of the questions to which it gave this label that have it as their gold, weighted likewise.
      - name: precision_low
        data_type: double
        description: The lower end of the 95% Wilson interval of precision.
      - name: precision_high
        data_type: double
        description: Its upper end.

  - name: rater_agreement
    description: >-
      One row for a task class's raters, and one for each panel of two or more where there are fixed options or
      a scale: how well they agree among themselves.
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
      - name: is_leaning
        data_type: boolean
        description: Whether it clearly favours one slot, with the task class's models sharing the 5% (Bonferroni).

  - name: judge_comparison
    description: >-
      One row per pair of judges or panels, on the labelled questions that both answered: whether one is right
      more often. With over ten models, each is compared with the leading one alone, and so is each of over ten
      panels. A panel of one has no rows, since its member has them.
    config:
      meta: {key: [collection, task_class, judge_a, is_panel_a, judge_b, is_panel_b]}
    columns:
      - *collection
      - *task_class
      - name: judge_a
        data_type: varchar
        description: The model or panel that is right more often.
      - name: judge_b
        data_type: varchar
        description: The other one.
      - name: leading_model
        data_type: varchar
        description: >-
          The task class's first model by judge_quality's rank, or else by the lower bound of its accuracy. It is
          clearly the best only if it is judge_a, and is_different, beside every other model.
      - name: n_questions
        data_type: bigint
        description: The labelled questions that both answered.
      - name: n_only_a_right
        data_type: bigint
        description: Those that judge_a gets right and judge_b wrong. judge_differences lists them.
      - name: n_only_b_right
        data_type: bigint
        description: Those that judge_b gets right and judge_a wrong.
      - name: difference
        data_type: double
        description: The accuracy of judge_a less that of judge_b, with each label at its weight.
      - name: difference_low
        data_type: double
        description: The lower end of its interval, for this pair alone. It allows for weights and groups.
      - name: difference_high
        data_type: double
        description: The upper end of that interval.
      - name: uncorrected_p_value
        data_type: double
        description: McNemar's exact test, on counts that allow for weights and groups.
      - name: p_value
        data_type: double
        description: That, corrected by Holm for all the pairs of the task class's judges and panels.
      - name: is_different
        data_type: boolean
        description: Whether p_value is under 0.05.
      - name: is_panel_a
        data_type: boolean
        description: Whether judge_a is a panel.
      - name: is_panel_b
        data_type: boolean
        description: Whether judge_b is a panel.

  - name: judge_differences
    description: >-
      A stored macro. judge_differences(['v1', 'v2']) lists the labelled questions that only one of two judges or
      panels gets right, with right_judge, wrong_judge, the label, the wrong verdict, both explanations and the texts.
    config: {materialized: panel_audit_table_macro}

  - name: judgments
    description: >-
      One row per item and judge, in your own words: the texts, the verdict and people's label. Where models
      answer questions and judge nothing, a task class of over a million answers is only in answer_grid.
    config:
      contract: {enforced: true}
      meta: {key: [collection, question_id, judge]}
    columns:
      - *collection
      - *task_class
      - &question_id
        name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - &model_as_judge
        name: judge
        data_type: varchar
        description: "{{ doc('model') }}"
      - &verdict
        name: verdict
        data_type: varchar
        description: >-
          What the judge said, as the option's text, the score or its own words. Null where the call failed or no
          verdict can be read.
      - &label
        name: label
        data_type: varchar
        description: >-
          People's label, in the same form; null where the item has none. Several right answers are joined by a
          slash.
      - name: is_right
        data_type: boolean
        description: Whether the verdict is right; null without a label, or where that cannot be told.
      - name: grade
        data_type: varchar
        description: The grade, as in answer_grid.
      - &confidence
        name: confidence
        data_type: double
        description: The judge's confidence, from 0 to 100; null if it gave none.
      - &explanation
        name: explanation
        data_type: varchar
        description: The reason that it gave, or else its whole reply where that says more than the verdict.
      - &system
        name: system
        data_type: varchar
        description: Whose output it is.
      - &category
        name: category
        data_type: varchar
        description: "{{ doc('category') }}"
      - &question
        name: question
        data_type: varchar
        description: "{{ doc('question') }}"
      - &output
        name: output
        data_type: varchar
        description: The text that was judged.
      - &output_a
        name: output_a
        data_type: varchar
        description: The first output of a pair.
      - &output_b
        name: output_b
        data_type: varchar
        description: The second output of a pair.
      - &reference
        name: reference
        data_type: varchar
        description: The reference or the context that the output was held against.
      - &system_a
        name: system_a
        data_type: varchar
        description: In a battle, whose output is the first.
      - &system_b
        name: system_b
        data_type: varchar
        description: Whose is the second.

  - name: judge_errors
    description: >-
      The rows of judgments that are wrong. It covers the task classes with a scale, named labels or two options,
      and any model that is a panel of one.
    config:
      contract: {enforced: true}
      meta: {key: [collection, judge, question_id]}
    columns:
      - *collection
      - *task_class
      - *question_id
      - *model_as_judge
      - *verdict
      - *label
      - *confidence
      - *explanation
      - *system
      - *category
      - *question
      - *output
      - *output_a
      - *output_b
      - *reference
      - *system_a
      - *system_b

  - name: judge_leans
    description: >-
      One row per model of judge_errors, measure and slice: whether its errors there differ from those on the
      other items. A row needs ten labels in the slice and ten outside it.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, judge, slice_kind, measure, gold, slice]}
    columns:
      - *collection
      - *task_class
      - name: judge
        data_type: varchar
        description: "{{ doc('model') }}"
      - name: slice_kind
        data_type: varchar
        description: system, category or length.
      - name: measure
        data_type: varchar
        description: >-
          error, the share of the verdicts that are wrong; or on a scale also offset, the judge's score less the
          gold.
      - name: gold
        data_type: varchar
        description: >-
          Where it is given, the row is about the items with this label alone. That shows the direction of the
          errors. There are such rows for up to five labels.
      - name: slice
        data_type: varchar
        description: >-
          The system, the category, or the shortest, middle or longest third of the outputs. Without outputs, the
          thirds go by a column of metadata such as length.
      - name: n_questions
        data_type: bigint
        description: The labelled questions in the slice.
      - name: n_other_questions
        data_type: bigint
        description: Those in the other slices of its kind.
      - name: value
        data_type: double
        description: The measure in the slice, with each label at its weight.
      - name: other_value
        data_type: double
        description: The measure in the other slices.
      - name: z
        data_type: double
        description: The gap between the two, in standard errors. It allows for weights and groups.
      - name: is_clear
        data_type: boolean
        description: Whether the gap is beyond chance, with the task class's rows sharing the 5% (Bonferroni).

  - name: ratings
    description: >-
      One row per item and person who rated it, in your own words.
    config:
      contract: {enforced: true}
      meta: {key: [collection, question_id, rater], empty_without: [stg_ratings, stg_reviews]}
    columns:
      - *collection
      - *task_class
      - name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - name: rater
        data_type: varchar
        description: The person, or the column that holds their ratings.
      - name: rating
        data_type: varchar
        description: Their label or score.
      - name: score
        data_type: double
        description: The score as a number; null unless the task class has a scale.

  - name: reviews
    description: >-
      One row per review: a first label, or a second opinion on a label or on one judge's grade.
    config:
      contract: {enforced: true}
      meta: {key: [collection, question_id, judge, reviewer], empty_without: [stg_reviews]}
    columns:
      - *collection
      - *task_class
      - name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - name: judge
        data_type: varchar
        description: The model whose answer was reviewed; null for a review of the item's label.
      - name: reviewer
        data_type: varchar
        description: Who reviewed it.
      - name: grader
        data_type: varchar
        description: human or model.
      - name: label
        data_type: varchar
        description: The label that the reviewer gave, if any.
      - name: gold_status
        data_type: varchar
        description: >-
          What they made of the item's label: ok, disputed or wrong.
      - name: grade
        data_type: varchar
        description: The grade that they gave the answer.
      - name: note
        data_type: varchar
        description: Their note.

  - name: pair_leans
    description: >-
      One row per model that compared two outputs, and side: whether it picks the first output, or the longer one,
      more or less often than people do on the same labelled pairs.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, model, side], empty_without: [int_pair_sides]}
    columns:
      - *collection
      - *task_class
      - name: model
        data_type: varchar
        description: "{{ doc('model') }}"
      - name: side
        data_type: varchar
        description: first, or longer where the texts are stored and differ in length.
      - name: n_pairs
        data_type: bigint
        description: The labelled pairs that it judged.
      - name: pick_rate
        data_type: double
        description: How often it picks that side, with each label at its weight.
      - name: peoples_pick_rate
        data_type: double
        description: How often people do.
      - name: other_rate
        data_type: double
        description: How often it picks the other side.
      - name: peoples_other_rate
        data_type: double
        description: How often people do that.
      - name: lean
        data_type: double
        description: Its pick_rate less its other_rate, less the same for people.
      - name: z
        data_type: double
        description: The lean in standard errors. It allows for weights and groups.
      - name: is_leaning
        data_type: boolean
        description: >-
          Whether the model favours one side by 0.1 or more, both outright and beside people, and the lean is beyond
          chance with the task class's rows sharing the 5%.
