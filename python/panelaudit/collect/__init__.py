"""Runs a study against model endpoints: blind answers, their commitments, grading and exposures."""
