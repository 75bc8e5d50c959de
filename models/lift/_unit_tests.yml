unit_tests:
  - name: lift_is_a_ratio_of_two_rates
    description: Replicated answers are right 6 times in 8 and lone ones once in 4, which is a lift of 3.
    model: int_lift_counts
    given:
      - input: ref('int_lift_patterns')
        format: sql
        rows: |
          select
              'c' as collection, 't' as task_class, 'p' as panel, false as is_pool, 'protocol' as coding,
              'pooled' as ranking, 0 as quintile, true as has_two_correct, 0 as score_min, 1 as score_max, *
          from (values (3, 2, 2, 1, 0), (1, 2, 0, 1, 1))
              as patterns (n_questions, n_replicated, k_replicated, n_unreplicated, k_unreplicated)
      - input: ref('int_panel_rankings')
        format: sql
        rows: select 'c' as collection, 't' as task_class, 'p' as reported_as, false as is_pool, 'supplied' as ranking
    expect:
      format: csv
      # Every other coding and quintile is empty, and has no lift.
      rows: |
        n_answers,lift
        12,3
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
