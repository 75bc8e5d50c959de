"""Reads and writes files as people save them: text, JSON, YAML and tables. Connects to DuckDB."""
