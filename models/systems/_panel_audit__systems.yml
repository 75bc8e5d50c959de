models:
  - name: system_scores
    description: >-
      One row per panel, judged system and outcome, in the task classes with fixed options or a scale: what
      the system truly scores, from the panel's verdicts and the labels together. Of more than 26 options, the
      outcomes are the 26 commonest golds.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, system, outcome]}
    columns:
      - name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - name: panel
        data_type: varchar
        description: "{{ doc('panel') }}"
      - name: system
        data_type: varchar
        description: Whose outputs were judged. NULL is all the items together.
      - name: outcome
        data_type: varchar
        description: A label, for the share of items that have it; or `score`, for the mean on a scale.
      - name: n_items
        data_type: bigint
        description: The system's items, answered by the panel or not. Those on which the raters tie are left out.
      - name: n_labelled
        data_type: bigint
        description: Those with a gold.
      - name: judged
        data_type: double
        description: What the panel alone says, on the items that all its members answered.
      - name: labels_only
        data_type: double
        description: What the labels alone say, without weights. It is biased unless they are a random sample.
      - name: labels_only_low
        data_type: double
        description: The lower end of its 95% interval, which allows for groups.
      - name: labels_only_high
        data_type: double
        description: The upper end.
      - name: estimate
        data_type: double
        description: >-
          The panel's verdicts, corrected by the labels. NULL with fewer than 10 labels, or where unseen_rate
          is over 5%.
      - name: estimate_low
        data_type: double
        description: >-
          The lower end of its 95% interval, for the population that the items were drawn from. NULL with
          fewer than 10 labels.
      - name: estimate_high
        data_type: double
        description: The upper end.
      - name: unseen_rate
        data_type: double
        description: The share of the items that no label speaks for. The interval lets them be anything.
      - name: doubt
        data_type: varchar
        description: >-
          too_few_labels or unseen, where there is no estimate. one_sided_review, where only disputed golds
          were corrected and the interval spans both golds. Otherwise NULL.
      - name: label_worth
        data_type: double
        description: >-
          How many labels alone one label is worth beside the panel: the squared ratio of the two intervals'
          widths. NULL where there is a doubt.
      - name: is_judged_off
        data_type: boolean
        description: Whether the judges' own figure lies outside the estimate's interval.

  - name: system_comparison
    description: >-
      One row per panel, outcome and pair of systems that both have an estimate in system_scores: whether they
      differ.
    config:
      meta: {key: [collection, task_class, panel, outcome, system_a, system_b]}
    columns:
      - name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - name: panel
        data_type: varchar
        description: "{{ doc('panel') }}"
      - name: outcome
        data_type: varchar
        description: A label, for the share of items that have it; or `score`, for the mean on a scale.
      - name: system_a
        data_type: varchar
        description: The system whose name comes first.
      - name: system_b
        data_type: varchar
        description: The other.
      - name: n_shared_groups
        data_type: bigint
        description: The groups in which both have items. The comparison is paired on these.
      - name: difference
        data_type: double
        description: The estimate of system_a less that of system_b.
      - name: difference_low
        data_type: double
        description: The lower end of its 95% interval, for this pair alone.
      - name: difference_high
        data_type: double
        description: The upper end.
      - name: uncorrected_p_value
        data_type: double
        description: The two-sided t-test of no difference.
      - name: p_value
        data_type: double
        description: The same, corrected by Holm's method for all the pairs of this panel and outcome.
      - name: is_different
        data_type: boolean
        description: Whether p_value is under 0.05.
