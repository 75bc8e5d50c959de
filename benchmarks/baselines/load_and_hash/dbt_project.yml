# The least that any audit of a collection must do: read its answers and hash its files.
name: load_and_hash
profile: panel_audit
flags:
  send_anonymous_usage_stats: false
models:
  +materialized: table
