models:
  - name: error_correlation
    description: >-
      One row per scope and pair of models: how much their errors go together.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, scope, model_a, model_b]}
    columns:
      - &collection
        name: collection
        data_type: varchar
        description: "{{ doc('collection') }}"
      - &task_class
        name: task_class
        data_type: varchar
        description: "{{ doc('task_class') }}"
      - &scope
        name: scope
        data_type: varchar
        description: "{{ doc('scope') }}"
      - &model_a
        name: model_a
        data_type: varchar
        description: The model whose name sorts first.
      - &model_b
        name: model_b
        data_type: varchar
        description: The other model.
      - name: tier_a
        data_type: varchar
        description: The tier of model_a.
      - name: tier_b
        data_type: varchar
        description: The tier of model_b.
      - name: n_questions
        data_type: bigint
        description: Questions of the scope that both have graded.
      - name: n_wrong_a
        data_type: bigint
        description: Those that model_a did not get right, refusals included.
      - name: n_wrong_b
        data_type: bigint
        description: The same for model_b.
      - name: n_both_wrong
        data_type: bigint
        description: Those that neither got right.
      - name: n_both_incorrect
        data_type: bigint
        description: Those where both gave a wrong answer; refusals are not counted.
      - name: n_same_incorrect
        data_type: bigint
        description: Those where it was the same wrong answer.
      - name: phi
        data_type: double
        description: The correlation of not being right; null if either model is always or never right.
      - name: phi_ratio
        data_type: double
        description: phi as a share of the most that the two error rates allow.
      - name: same_incorrect_rate
        data_type: double
        description: "n_same_incorrect / n_both_incorrect: agreement when both are wrong (Kim et al. 2025)."
      - name: capa
        data_type: double
        description: >-
          Agreement beyond what the two accuracies explain (CAPA, Goel et al. 2025); null for open form.
      - name: phi_residual
        data_type: double
        description: >-
          The correlation left once the population's accuracy on each question is held fixed; null with fewer
          than four models.
      - name: phi_low
        data_type: double
        description: The lower end of the 95% bootstrap interval of phi.
      - name: phi_high
        data_type: double
        description: The upper end of that interval.
      - &n_blocks
        name: n_blocks
        data_type: bigint
        description: >-
          The number of fixed blocks of questions that the bootstrap drew; null where it drew single
          questions.

  - name: error_correlation_summary
    description: >-
      One row per scope: the range and the means of phi over its pairs.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, scope]}
    columns:
      - *collection
      - *task_class
      - *scope
      - name: n_pairs
        data_type: bigint
        description: Pairs of models in the scope.
      - name: n_undefined_pairs
        data_type: bigint
        description: Those whose phi is null. They are in no mean.
      - name: phi_min
        data_type: double
        description: The lowest phi.
      - name: phi_max
        data_type: double
        description: The highest phi.
      - name: phi_mean
        data_type: double
        description: The mean phi.
      - name: phi_ratio_mean
        data_type: double
        description: The mean phi_ratio.
      - name: least_correlated_pair
        data_type: varchar[]
        description: The two models with the lowest phi.
      - name: most_correlated_pair
        data_type: varchar[]
        description: The two models with the highest phi.
      - name: phi_mean_within_tiers
        data_type: double
        description: The mean over pairs of one tier.
      - name: phi_mean_between_tiers
        data_type: double
        description: The mean over pairs of two tiers.

  - name: label_effect
    description: >-
      One row per scope, label and metric: whether models that share a label err together more than other
      labelled models do.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, scope, label, metric]}
    columns:
      - *collection
      - *task_class
      - *scope
      - name: label
        data_type: varchar
        description: A column of models.csv, other than cost.
      - &metric
        name: metric
        data_type: varchar
        description: phi or phi_ratio.
      - name: n_same_pairs
        data_type: bigint
        description: Pairs with one value of the label.
      - name: n_other_pairs
        data_type: bigint
        description: Pairs with two values of it.
      - name: same_mean
        data_type: double
        description: The metric's mean over the first kind.
      - name: other_mean
        data_type: double
        description: Its mean over the second.
      - name: difference
        data_type: double
        description: same_mean - other_mean.
      - name: difference_low
        data_type: double
        description: The lower end of its 95% bootstrap interval over questions, with these models held fixed.
      - name: difference_high
        data_type: double
        description: The upper end of that interval.
      - *n_blocks
      - name: n_models
        data_type: bigint
        description: Labelled models in the scope.
      - name: n_assignments
        data_type: double
        description: The distinct ways to deal the labels to them.
      - name: is_exact
        data_type: boolean
        description: Whether all of those were tried.
      - name: p_value
        data_type: double
        description: The share of assignments with a difference at least as large.
      - name: reading
        data_type: varchar
        description: What the test and the interval say, in words.

  - name: lineage_rank
    description: >-
      One row per scope, pair of one lineage and metric: where the pair stands among all the scope's pairs.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, scope, model_a, model_b, metric]}
    columns:
      - *collection
      - *task_class
      - *scope
      - *model_a
      - *model_b
      - *metric
      - name: value
        data_type: double
        description: The pair's value of the metric.
      - name: rank
        data_type: bigint
        description: Its rank; 1 is the most correlated.
      - name: n_pairs
        data_type: bigint
        description: Pairs that were ranked.
      - name: lineage
        data_type: varchar
        description: The lineage that the two share.

  - name: panel_independence
    description: >-
      One row per panel of two or more: how many independent votes its members are worth.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel]}
    columns:
      - *collection
      - *task_class
      - name: panel
        data_type: varchar
        description: "{{ doc('panel') }}"
      - name: n_members
        data_type: bigint
        description: "{{ doc('n_members') }}"
      - name: n_questions
        data_type: bigint
        description: Questions that all members have graded.
      - name: phi_mean
        data_type: double
        description: The mean pairwise phi of its members.
      - name: phi_residual_mean
        data_type: double
        description: Their mean phi_residual.
      - name: effective_votes
        data_type: double
        description: n_members / (1 + (n_members - 1) × phi_mean).
      - name: most_right_rate
        data_type: double
        description: >-
          The share of questions where more than half the members are right; exactly half counts as a half.
      - name: independent_most_right_rate
        data_type: double
        description: The same for independent members with these accuracies.
      - name: dependence_loss
        data_type: double
        description: independent_most_right_rate - most_right_rate.
      - name: n_answered
        data_type: bigint
        description: The questions that every member answered, labelled or not.
      - name: n_split
        data_type: bigint
        description: Those on which the members do not all agree. Among runs, that is where the judge changed its mind.
      - name: runs_of
        data_type: varchar
        description: The judge whose runs the members are, as JUDGE#1, JUDGE#2 and so on. Null for any other panel.
