models:
  - name: consensus_error
    description: >-
      One row per panel of two or more: how often all its members agree and are wrong.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel]}
    columns:
      - &collection
        name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - &task_class
        name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - &panel
        name: panel
        data_type: varchar
        description: "{{ doc('panel') }}"
      - &n_questions
        name: n_questions
        data_type: bigint
        description: >-
          Questions that all members have graded. A pool counts a question once for each of its panels.
      - &n_unanimous
        name: n_unanimous
        data_type: bigint
        description: Those where every pair of members agrees.
      - &n_unanimous_wrong
        name: n_unanimous_wrong
        data_type: bigint
        description: Those where they agree and are wrong.
      - &n_with_confidence
        name: n_with_confidence
        data_type: bigint
        description: Questions where every member states a confidence.
      - &n_confident_wrong
        name: n_confident_wrong
        data_type: bigint
        description: >-
          Unanimous errors where every confidence reaches confidence_threshold; null without confidences.
      - &n_unanimous_wrong_upper
        name: n_unanimous_wrong_upper
        data_type: bigint
        description: Unanimous errors if doubtful pairs count as alike; null for choice.
      - &unanimous_rate
        name: unanimous_rate
        data_type: double
        description: n_unanimous / n_questions.
      - &unanimous_low
        name: unanimous_low
        data_type: double
        description: The lower end of the 95% Wilson interval of unanimous_rate.
      - &unanimous_high
        name: unanimous_high
        data_type: double
        description: The upper end of that interval.
      - &unanimous_wrong_rate
        name: unanimous_wrong_rate
        data_type: double
        description: n_unanimous_wrong / n_questions.
      - &unanimous_wrong_low
        name: unanimous_wrong_low
        data_type: double
        description: The lower end of the 95% Wilson interval of unanimous_wrong_rate.
      - &unanimous_wrong_high
        name: unanimous_wrong_high
        data_type: double
        description: The upper end of that interval.
      - &confident_wrong_rate
        name: confident_wrong_rate
        data_type: double
        description: n_confident_wrong / n_with_confidence.
      - &confident_wrong_low
        name: confident_wrong_low
        data_type: double
        description: The lower end of the 95% Wilson interval of confident_wrong_rate.
      - &confident_wrong_high
        name: confident_wrong_high
        data_type: double
        description: The upper end of that interval.
      - &wrong_when_unanimous_rate
        name: wrong_when_unanimous_rate
        data_type: double
        description: n_unanimous_wrong / n_unanimous.
      - &wrong_when_unanimous_low
        name: wrong_when_unanimous_low
        data_type: double
        description: The lower end of the 95% Wilson interval of wrong_when_unanimous_rate.
      - &wrong_when_unanimous_high
        name: wrong_when_unanimous_high
        data_type: double
        description: The upper end of that interval.
      - &unanimous_wrong_upper_rate
        name: unanimous_wrong_upper_rate
        data_type: double
        description: n_unanimous_wrong_upper / n_questions.
      - &expected_rate
        name: expected_rate
        data_type: double
        description: >-
          The unanimous_wrong_rate of independent members who miss as often and pick wrong options evenly;
          null for open form.
      - &excess
        name: excess
        data_type: double
        description: unanimous_wrong_rate / expected_rate.

  - name: consensus_error_by_category
    description: >-
      One row per panel or pool and category with at least min_category_size questions.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, category]}
    columns:
      - *collection
      - *task_class
      - *panel
      - &is_pool
        name: is_pool
        data_type: boolean
        description: "{{ doc('is_pool') }}"
      - name: category
        data_type: varchar
        description: "{{ doc('category') }}"
      - *n_questions
      - &n_distinct_questions
        name: n_distinct_questions
        data_type: bigint
        description: The questions, each counted once. The intervals rest on this number.
      - *n_unanimous
      - *n_unanimous_wrong
      - *n_with_confidence
      - *n_confident_wrong
      - *n_unanimous_wrong_upper
      - *unanimous_rate
      - *unanimous_low
      - *unanimous_high
      - *unanimous_wrong_rate
      - *unanimous_wrong_low
      - *unanimous_wrong_high
      - *confident_wrong_rate
      - *confident_wrong_low
      - *confident_wrong_high
      - *wrong_when_unanimous_rate
      - *wrong_when_unanimous_low
      - *wrong_when_unanimous_high
      - *unanimous_wrong_upper_rate
      - *expected_rate
      - *excess

  - name: consensus_error_by_gold
    description: >-
      One row per panel or pool and gold option, where every question has the same options. A judge panel's
      false passes show here.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, gold]}
    columns:
      - *collection
      - *task_class
      - *panel
      - *is_pool
      - name: gold
        data_type: varchar
        description: The gold option's text, or its letter where the texts are not stored.
      - *n_questions
      - *n_distinct_questions
      - *n_unanimous
      - *n_unanimous_wrong
      - *n_with_confidence
      - *n_confident_wrong
      - *n_unanimous_wrong_upper
      - *unanimous_rate
      - *unanimous_low
      - *unanimous_high
      - *unanimous_wrong_rate
      - *unanimous_wrong_low
      - *unanimous_wrong_high
      - *confident_wrong_rate
      - *confident_wrong_low
      - *confident_wrong_high
      - *wrong_when_unanimous_rate
      - *wrong_when_unanimous_low
      - *wrong_when_unanimous_high
      - *unanimous_wrong_upper_rate
      - *expected_rate
      - *excess

  - name: format_gap
    description: >-
      One row per panel that answered a choice and an open-form task class, and one more over their twins.
      task_class is the choice one.
    config:
      meta: {key: [collection, task_class, open_task_class, panel, is_paired]}
    columns:
      - *collection
      - *task_class
      - name: open_task_class
        data_type: varchar
        description: The open-form task class.
      - *panel
      - name: metric
        data_type: varchar
        description: >-
          confident_wrong, on the questions where every member states a confidence, if those are most
          in both formats; else unanimous_wrong.
      - name: is_paired
        data_type: boolean
        description: "Whether the row is over twins: the same questions in both formats."
      - name: n_choice
        data_type: bigint
        description: Choice questions.
      - name: k_choice
        data_type: bigint
        description: Those with an error of that kind.
      - name: n_open
        data_type: bigint
        description: Open-form questions.
      - name: k_open
        data_type: bigint
        description: Those with an error of that kind.
      - name: n_choice_only
        data_type: bigint
        description: Twins with the error only as a choice; null if not paired.
      - name: n_open_only
        data_type: bigint
        description: Twins with the error only in open form; null if not paired.
      - name: is_confounded
        data_type: boolean
        description: >-
          Whether the two formats have different questions, which may explain the gap as well as format does.
      - name: choice_rate
        data_type: double
        description: k_choice / n_choice.
      - name: open_rate
        data_type: double
        description: k_open / n_open.
      - name: difference
        data_type: double
        description: choice_rate - open_rate.
      - name: difference_low
        data_type: double
        description: The lower end of its 95% bootstrap interval.
      - name: difference_high
        data_type: double
        description: The upper end of that interval.
      - name: p_value
        data_type: double
        description: The exact McNemar test; null if not paired or no twin differs.

  - name: consensus
    description: >-
      A stored macro. consensus(['a', 'b', 'c']) gives the row of consensus_error for any panel.
    config: {materialized: panel_audit_table_macro}
