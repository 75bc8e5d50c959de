"""Decides what each column of a table is, by what it holds. `rules.py` has the rules, in their order."""
