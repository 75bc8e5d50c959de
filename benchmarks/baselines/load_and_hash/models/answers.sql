select * from read_json('{{ env_var("PANEL_AUDIT_COLLECTIONS") }}/answers/*.jsonl')
