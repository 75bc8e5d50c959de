"""A reader for each evaluation tool, which yields the records of `records.py`."""
