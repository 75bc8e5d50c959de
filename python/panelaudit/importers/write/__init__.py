"""Writes the collection, counts its grades, and puts it in the place of the earlier one."""
