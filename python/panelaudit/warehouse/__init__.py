"""Building and reading the DuckDB warehouse."""
