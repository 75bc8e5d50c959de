"""Writes a sheet of things to review, and seals the filled sheet into its collection."""
