"""Resampling and tests of significance, as pure functions on arrays. Counting is left to SQL."""
