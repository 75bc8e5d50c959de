"""Gathers the batches in the scratch database, and finds which rows speak of the same question."""
