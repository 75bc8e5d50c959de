"""Decides, once everything is read, the labels or scale of each task class, and each gold and answer."""
