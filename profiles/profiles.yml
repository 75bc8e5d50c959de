panel_audit:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ env_var('PANEL_AUDIT_WAREHOUSE', '') or 'warehouse.duckdb' }}"
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        # Clients older than DuckDB 2.0 can open the file too.
        storage_compatibility_version: v1.4.0
