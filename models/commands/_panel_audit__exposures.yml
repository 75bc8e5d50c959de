exposures:
  - name: report
    type: dashboard
    description: >-
      `panel-audit report`: one page, and its JSON twin.
    owner: {name: panel-audit}
    depends_on:
      - ref('collections')
      - ref('build_info')
      - ref('collection_builds')
      - ref('questions')
      - ref('reading_issues')
      - ref('model_labels')
      - ref('model_summary')
      - ref('panel_members')
      - ref('panel_summary')
      - ref('agreement_verdict')
      - ref('acceptance')
      - ref('discipline_audit')
      - ref('panel_independence')
      - ref('consensus_error')
      - ref('format_gap')
      - ref('lift_ladder')
      - ref('pooled_lift')
      - ref('escalation_policy')
      - ref('lift_nulls')
      - ref('grader_sensitivity')
      - ref('hard_question_profile')
      - ref('consensus_error_by_category')
      - ref('consensus_error_by_gold')
      - ref('wrong_consensus')
      - ref('review_agreement')
      - ref('error_correlation')
      - ref('error_correlation_summary')
      - ref('label_effect')
      - ref('lineage_rank')
      - ref('conformity')
      - ref('conformity_summary')
      - ref('conformity_test')
      - ref('suspect_gold')
      - ref('paper_comparison')
      - ref('panel_votes')
      - ref('system_scores')
      - ref('system_comparison')
      - ref('judge_quality')
      - ref('task_summary')
      - ref('label_needs')
      - ref('leaderboard')
      - ref('pair_leans')
      - ref('answer_grid')
      - ref('judge_comparison')
      - ref('judge_errors')
      - ref('judge_leans')
      - ref('class_errors')
      - ref('rater_agreement')
      - ref('replacement_test')
      - ref('position_bias')

  - name: router
    type: ml
    description: >-
      `panel-audit calibrate`: the policy by which `route` and `Policy.decide` certify answers.
    owner: {name: panel-audit}
    depends_on:
      - ref('int_given_answers')
      - ref('int_router_labels')
      - ref('int_accept_rule')
      - ref('int_judge_figures')
      - ref('int_leniency')
      - ref('int_vote_bands')
      - ref('model_summary')
      - ref('panel_members')
      - ref('reading_issues')

  - name: gate
    type: application
    description: >-
      `panel-audit check`: a collection's integrity, fitness and drift. `--require` may read any other public table.
    owner: {name: panel-audit}
    depends_on:
      - ref('data_issues')
      - ref('int_fitness')
      - ref('answer_grid')
      - ref('questions')
      - ref('model_summary')
      - ref('panel_members')
      - ref('int_drift_changes')
      - ref('int_drift_sizes')
      - ref('int_drift_tests')
