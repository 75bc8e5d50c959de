name: panel_audit
profile: panel_audit
require-dbt-version: [">=1.11.0", "<1.12.0"]

test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false
  # A build of some models runs only the tests whose tables it has.
  indirect_selection: cautious
  # Logging every statement takes a tenth of a small build. `--log-level-file debug` brings it back.
  log_level_file: info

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
  - "{{ begin_run() }}"
  - "{% if env_var('PANEL_AUDIT_THREADS', '') %}set threads = {{ env_var('PANEL_AUDIT_THREADS') | int }}{% endif %}"

on-run-end:
  - "{{ print_findings(results) }}{{ end_run(results) }}"

models:
  panel_audit:
    +materialized: table
    # For the Python models, to which dbt gives the adapter's `table` whatever is set here.
    +persist_docs: {relation: true, columns: true}
    functions:
      +materialized: panel_audit_functions
      rules:
        +schema: rules
    staging:
      +materialized: panel_audit_table
      +schema: staging
    gate: {+materialized: panel_audit_table}
    coding: {+materialized: panel_audit_table}
    difficulty: {+materialized: panel_audit_table}
    correlation: {+materialized: panel_audit_table}
    consensus: {+materialized: panel_audit_table}
    conformity: {+materialized: panel_audit_table}
    lift: {+materialized: panel_audit_table}
    judges: {+materialized: panel_audit_table}
    labels: {+materialized: panel_audit_table}
    systems: {+materialized: panel_audit_table}
    audit: {+materialized: panel_audit_table}
    # A command renders these when it needs them, so that a build spends nothing on them.
    commands: {+materialized: ephemeral}

seeds:
  panel_audit:
    +schema: seeds
