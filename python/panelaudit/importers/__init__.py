"""Turns evaluation logs and tables into a collection. `pipeline` has the steps in order."""
