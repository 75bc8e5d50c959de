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
        description: >-
          Whether the judges' own figure lies outside the estimate's interval. False where they left over 5% of the
          items unanswered.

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

  - name: leaderboard
    description: >-
      One row per panel and system that was in a battle: its Bradley-Terry rating on the Elo scale, by the panel
      alone and corrected by the labels. The systems that have a corrected rating average 1,000.
    config:
      meta: {key: [collection, task_class, panel, system]}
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
        description: A `system_a` or a `system_b` of the questions.
      - name: league
        data_type: bigint
        description: >-
          Systems that no chain of battles connects are in different leagues, whose ratings and ranks do not
          compare. The largest is 1.
      - name: n_battles
        data_type: bigint
        description: Its battles against other systems. Those on which the raters tie are left out.
      - name: n_labelled
        data_type: bigint
        description: Those with a gold.
      - name: judged_rating
        data_type: double
        description: Its rating by the panel's verdicts alone. A tied vote or a refusal counts as a tie.
      - name: rating
        data_type: double
        description: Its rating by the verdicts and the labels together. NULL where there is a doubt.
      - name: rating_low
        data_type: double
        description: The lower end of its 95% interval.
      - name: rating_high
        data_type: double
        description: The upper end.
      - name: rank_low
        data_type: bigint
        description: The best place that it may have in its league, which is one more than the systems surely above it.
      - name: rank_high
        data_type: bigint
        description: The worst place that it may have.
      - name: judged_bias
        data_type: varchar
        description: >-
          overrated or underrated, where judged_rating is surely off, with the systems sharing the 5%. Otherwise
          NULL.
      - name: doubt
        data_type: varchar
        description: >-
          Why it has no rating: too_few_labels (under 10 against rated systems, or all in one group), uneven_labels
          (some systems' battles were labelled far more often than others'), unseen (over 5% of its battles are
          unlike any labelled one) or one_sided (it won or lost all its battles against the systems that could be
          rated, or met none of them).
      - name: label_worth
        data_type: double
        description: How many labels alone would pin the rating down as well as one does beside the judges.
