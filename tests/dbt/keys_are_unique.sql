-- Each public table has one row for each value of the key in its YAML. dbt needs the names before it has the graph.
{% set tables = [
    'acceptance', 'agreement_verdict', 'answer_grid', 'build_info', 'class_errors', 'collection_builds', 'collections',
    'conformity', 'conformity_summary', 'conformity_test', 'consensus_error', 'consensus_error_by_category',
    'consensus_error_by_gold', 'discipline_audit', 'error_correlation', 'error_correlation_summary',
    'escalation_policy', 'exposures', 'format_gap', 'grader_sensitivity', 'hard_question_profile', 'judge_comparison',
    'judge_errors', 'judge_leans', 'judge_quality', 'label_effect', 'lift_ladder', 'lift_nulls', 'lineage_rank',
    'model_labels', 'model_summary', 'panel_answers', 'panel_independence', 'panel_members', 'panel_summary',
    'panel_votes', 'paper_comparison', 'pooled_lift', 'position_bias', 'question_difficulty', 'questions',
    'rater_agreement', 'reading_issues', 'replacement_test', 'review_agreement', 'suspect_gold', 'system_comparison',
    'system_scores', 'wrong_consensus', 'item_decisions', 'judgments', 'ratings', 'reviews', 'task_summary',
    'label_needs', 'leaderboard', 'pair_leans',
] %}

{% for table in tables %}
    {% set key = graph.nodes['model.panel_audit.' ~ table].config.meta.key | join(', ') if execute else 'collection' %}
    select
        '{{ table }}' as table_name,
        ({{ key }})::varchar as repeated_key
    from {{ ref(table) }}
    where {{ has_repeated_hash(ref(table), key) }}
    group by {{ key }}
    having count(*) > 1
    {{ 'union all' if not loop.last }}
{% endfor %}
