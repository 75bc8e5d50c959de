"""Finds the files of an import, tells their formats, and reads logs and stored collections."""
