panel_audit:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ env_var('PANEL_AUDIT_WAREHOUSE', '') or 'warehouse.duckdb' }}"
      # DuckDB spreads each model over the cores; the second thread lets a Python model run beside one.
      threads: 2
      config_options:
        autoinstall_known_extensions: false
        # Clients older than DuckDB 2.0 can open the file too.
        storage_compatibility_version: v1.4.0
        # A checkpoint would otherwise write the staged answers again, only to fill their row groups.
        max_vacuum_tasks: 0
        # Work that needs more spills to disk beside the warehouse.
        memory_limit: "{{ env_var('PANEL_AUDIT_MEMORY_LIMIT', '') or '2500MB' }}"
