name: panel_audit
profile: panel_audit
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false
  # A build of some models runs only the tests whose tables it has.
  indirect_selection: cautious

vars:
  seed: 1
  n_bootstrap: 2000
  n_permutations: 2000
  n_flip_draws: 200
  n_selection_draws: 400
  flip_rate: 0.1
  confidence_threshold: 75
  min_category_size: 20
  min_precision: 0.9
  apply_reviews: false

on-run-start:
  - "{{ record_own_objects() }}"
  - "{% if env_var('PANEL_AUDIT_THREADS', '') %}set threads = {{ env_var('PANEL_AUDIT_THREADS') | int }}{% endif %}"

on-run-end:
  - "{{ print_findings(results) }}"

models:
  panel_audit:
    +materialized: table
    # A command renders these when it needs them, so that a build spends nothing on them.
    commands:
      +materialized: ephemeral
    functions:
      +materialized: functions
      rules:
        +schema: rules
    staging:
      +schema: staging

seeds:
  panel_audit:
    +schema: seeds
