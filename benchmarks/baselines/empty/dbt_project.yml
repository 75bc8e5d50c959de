# The cost of dbt itself.
name: empty
profile: panel_audit
flags:
  send_anonymous_usage_stats: false
