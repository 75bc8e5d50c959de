"""Measures whether agreement among AI models is evidence."""
