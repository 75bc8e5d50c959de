models:
  - name: lift_ladder
    description: >-
      One row per panel or pool, coding, ranking and quintile: how much agreement raises the chance of being
      right. Read the population ranking only beside leave_panel_out.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, coding, ranking, quintile]}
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
      - &is_pool
        name: is_pool
        data_type: boolean
        description: "{{ doc('is_pool') }}"
      - &coding
        name: coding
        data_type: varchar
        description: "{{ doc('coding') }}"
      - &ranking
        name: ranking
        data_type: varchar
        description: "{{ doc('ranking') }}"
      - &quintile
        name: quintile
        data_type: integer
        description: "{{ doc('quintile') }}"
      - &n_questions
        name: n_questions
        data_type: bigint
        description: Questions with a cell in the row.
      - &n_answers
        name: n_answers
        data_type: bigint
        description: Cells in the row.
      - &n_replicated
        name: n_replicated
        data_type: bigint
        description: "{{ doc('n_replicated') }}"
      - &k_replicated
        name: k_replicated
        data_type: bigint
        description: "{{ doc('k_replicated') }}"
      - &n_unreplicated
        name: n_unreplicated
        data_type: bigint
        description: Cells that no mate agrees with.
      - &k_unreplicated
        name: k_unreplicated
        data_type: bigint
        description: Unreplicated cells that are correct.
      - &p_replicated
        name: p_replicated
        data_type: double
        description: k_replicated / n_replicated.
      - &p_low
        name: p_low
        data_type: double
        description: The lower end of its 95% Wilson interval, taking cells as independent.
      - &p_high
        name: p_high
        data_type: double
        description: The upper end of that interval.
      - &p_unreplicated
        name: p_unreplicated
        data_type: double
        description: k_unreplicated / n_unreplicated.
      - &p_unreplicated_low
        name: p_unreplicated_low
        data_type: double
        description: The lower end of the 95% Wilson interval of p_unreplicated.
      - &p_unreplicated_high
        name: p_unreplicated_high
        data_type: double
        description: The upper end of that interval.
      - &lift
        name: lift
        data_type: double
        description: "{{ doc('lift') }}"
      - &lift_is_infinite
        name: lift_is_infinite
        data_type: boolean
        description: >-
          Whether some replicated answers are right and the unreplicated ones, though present, never are.
      - &n_replicated_questions
        name: n_replicated_questions
        data_type: bigint
        description: Questions with a replicated cell.
      - &p_low_clustered
        name: p_low_clustered
        data_type: double
        description: The lower end of the Wilson interval of p_replicated, counting each question once.
      - &p_high_clustered
        name: p_high_clustered
        data_type: double
        description: The upper end of that interval.
      - &zero_is_forced
        name: zero_is_forced
        data_type: boolean
        description: >-
          Whether no question in the row has two correct answers in the whole population, so that no correct
          agreement was possible. False under label_free.
      - name: score_min
        data_type: double
        description: The lowest difficulty score in the row.
      - name: score_max
        data_type: double
        description: The highest difficulty score in the row.
      - name: is_tied
        data_type: boolean
        description: >-
          Whether all the row's questions have one score that a neighbouring quintile has too, so that only a
          hash separates them.
      - &lift_low
        name: lift_low
        data_type: double
        description: >-
          The lower end of the paper's 95% bootstrap interval of lift, which is too narrow in small strata. It may
          be infinite.
      - &lift_high
        name: lift_high
        data_type: double
        description: The upper end of that interval. It may be infinite.
      - &n_dropped_draws
        name: n_dropped_draws
        data_type: bigint
        description: Draws in which lift was undefined.
      - &lift_score_low
        name: lift_score_low
        data_type: double
        description: >-
          The lower end of the 95% score interval of lift (MOVER), which holds in small strata too. Null
          without both kinds of cell.
      - &lift_score_high
        name: lift_score_high
        data_type: double
        description: The upper end of that interval. It may be infinite.

  - name: pooled_lift
    description: >-
      One row per panel or pool and coding: lift over all the questions at once. It hides what happens on the
      hard ones.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, coding]}
    columns:
      - *collection
      - *task_class
      - *panel
      - *is_pool
      - *coding
      - *n_questions
      - *n_answers
      - *n_replicated
      - *k_replicated
      - *n_unreplicated
      - *k_unreplicated
      - *p_replicated
      - *p_low
      - *p_high
      - *p_unreplicated
      - *p_unreplicated_low
      - *p_unreplicated_high
      - *lift
      - *lift_is_infinite
      - *n_replicated_questions
      - *p_low_clustered
      - *p_high_clustered
      - *zero_is_forced
      - *lift_low
      - *lift_high
      - *n_dropped_draws
      - *lift_score_low
      - *lift_score_high

  - name: lift_nulls
    description: >-
      One row per ladder row under protocol coding and null model. None is a test of independence.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, ranking, quintile, null_model]}
    columns:
      - *collection
      - *task_class
      - *panel
      - *is_pool
      - *coding
      - *ranking
      - *quintile
      - name: null_model
        data_type: varchar
        description: base_rate, permutation, bivariate or selection.
      - name: observed
        data_type: bigint
        description: k_replicated, on the questions that the null model used.
      - name: expected
        data_type: double
        description: Its mean under the null model.
      - name: null_low
        data_type: double
        description: The 2.5% point under the null model; null for bivariate.
      - name: null_high
        data_type: double
        description: The 97.5% point.
      - name: p_value
        data_type: double
        description: >-
          The chance of a count this low or lower; for selection, twice the smaller tail. Null for bivariate.
      - name: n_questions
        data_type: bigint
        description: Questions that the null model used in this row.
      - name: n_draws
        data_type: bigint
        description: Random draws; null where none were needed.
      - name: is_subsample
        data_type: boolean
        description: Whether only 2,000 of the task class's questions were used.

  - name: grader_sensitivity
    description: >-
      One row per ladder row under protocol coding that holds a model-given grade: its figures when some of
      those grades are flipped.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, ranking, quintile]}
    columns:
      - *collection
      - *task_class
      - *panel
      - *coding
      - *ranking
      - *quintile
      - *is_pool
      - name: flip_rate
        data_type: double
        description: The chance with which each model-given grade was flipped.
      - *n_answers
      - name: n_flippable
        data_type: bigint
        description: Cells whose grade a model gave.
      - name: flippable_rate
        data_type: double
        description: n_flippable / n_answers.
      - *n_replicated
      - *k_replicated
      - name: k_replicated_median
        data_type: double
        description: The median of k_replicated over the draws.
      - name: k_replicated_low
        data_type: double
        description: Its 2.5% point.
      - name: k_replicated_high
        data_type: double
        description: Its 97.5% point.
      - name: worst_certified_error_rate
        data_type: double
        description: The largest share of replicated answers that were wrong in any draw.
      - *lift
      - name: lift_median
        data_type: double
        description: The median of lift over the draws.
      - name: lift_low
        data_type: double
        description: Its 2.5% point.
      - name: lift_high
        data_type: double
        description: Its 97.5% point.
      - name: lift_under_one_rate
        data_type: double
        description: The share of draws with a lift under 1.
      - *n_dropped_draws

  - name: review_agreement
    description: >-
      One row per reviewer overall, where panel is null, and per reviewer and ladder row, over its replicated
      cells under protocol coding.
    config:
      contract: {enforced: true}
      meta:
        key: [collection, task_class, reviewer, grader, panel, ranking, quintile]
        empty_without: [stg_reviews]
    columns:
      - *collection
      - *task_class
      - name: reviewer
        data_type: varchar
        description: The reviewer's name.
      - name: grader
        data_type: varchar
        description: Whether the reviewer is a model or a human.
      - *panel
      - *is_pool
      - *ranking
      - *quintile
      - name: n_reviewed
        data_type: bigint
        description: Graded answers that were reviewed.
      - name: n_agreed
        data_type: bigint
        description: Reviews that gave the first grade again.
      - name: n_turned_correct
        data_type: bigint
        description: Reviews that call correct an answer that was not.
      - name: n_turned_incorrect
        data_type: bigint
        description: Reviews that take a correct grade away.
      - name: n_without_first_grade
        data_type: bigint
        description: Reviews of answers that had no grade to compare with.
      - name: n_gold_reviewed
        data_type: bigint
        description: Gold labels that were reviewed.
      - name: n_gold_disputed
        data_type: bigint
        description: Gold labels called disputed.
      - name: n_gold_wrong
        data_type: bigint
        description: Gold labels called wrong.
      - name: agreed_rate
        data_type: double
        description: n_agreed / n_reviewed.
      - name: agreed_low
        data_type: double
        description: The lower end of the 95% Wilson interval of agreed_rate.
      - name: agreed_high
        data_type: double
        description: The upper end of that interval.
      - name: turned_correct_rate
        data_type: double
        description: n_turned_correct / n_reviewed.
      - name: turned_correct_low
        data_type: double
        description: The lower end of the 95% Wilson interval of turned_correct_rate.
      - name: turned_correct_high
        data_type: double
        description: The upper end of that interval.
      - *n_replicated
      - *k_replicated
      - name: k_replicated_max
        data_type: bigint
        description: What k_replicated would be if every gold that this reviewer doubts went the panel's way.

  - name: hard_question_profile
    description: >-
      One row per panel or pool, ranking and stratum that has a replicated cell under protocol coding: what
      its questions are like.
    config:
      contract: {enforced: true}
      meta: {key: [collection, task_class, panel, ranking, quintile]}
    columns:
      - *collection
      - *task_class
      - *panel
      - *is_pool
      - *ranking
      - name: stratum
        data_type: varchar
        description: >-
          quintile, or all_others_wrong for the questions that every model outside the panel missed (quintile
          is then null).
      - *quintile
      - name: n_questions
        data_type: bigint
        description: Questions with a replicated cell.
      - *n_replicated
      - *k_replicated
      - name: median_words
        data_type: double
        description: Their median length in words.
      - name: refusals_per_question
        data_type: double
        description: Their mean number of refusals, among all models.
      - name: n_common_wrong
        data_type: bigint
        description: Those where three or more of all the models give one wrong answer.
      - name: common_wrong_rate
        data_type: double
        description: n_common_wrong / n_questions.
      - name: n_several_panels
        data_type: bigint
        description: Those replicated by two or more panels of the pool.
      - name: n_same_wrong
        data_type: bigint
        description: Of these, the ones where all those panels agree on the same wrong answer.
      - name: same_wrong_rate
        data_type: double
        description: n_same_wrong / n_several_panels.

  - name: wrong_consensus
    description: >-
      One row per panel and question where members agree on a wrong answer; the largest such group is shown.
    config:
      contract: {enforced: true}
      meta: {key: [collection, panel, question_id]}
    columns:
      - *collection
      - *task_class
      - *panel
      - name: question_id
        data_type: varchar
        description: "{{ doc('question_id') }}"
      - name: question
        data_type: varchar
        description: "{{ doc('question') }}"
      - name: category
        data_type: varchar
        description: "{{ doc('category') }}"
      - name: gold
        data_type: varchar[]
        description: The accepted answers; options are given by their text where it is stored.
      - name: answer
        data_type: varchar
        description: The wrong answer.
      - name: answer_key
        data_type: varchar
        description: Its key.
      - name: models
        data_type: varchar[]
        description: The members that gave it.
      - name: n_agreeing
        data_type: bigint
        description: How many they are.
      - name: n_members
        data_type: bigint
        description: "{{ doc('n_members') }}"
      - name: is_unanimous
        data_type: boolean
        description: Whether every pair of members agrees.
      - name: min_confidence
        data_type: double
        description: The lowest confidence among them; null if one states none.
      - name: is_confident
        data_type: boolean
        description: Whether that reaches confidence_threshold.
      - name: population_quintile
        data_type: integer
        description: The question's quintile in the population ranking.
      - name: leave_panel_out_quintile
        data_type: integer
        description: Its quintile when ranked without the panel.

  - name: lift
    description: >-
      A stored macro. lift(['a', 'b', 'c']) gives the rows of lift_ladder, without the bootstrap, for any
      panel.
    config: {materialized: panel_audit_table_macro}
