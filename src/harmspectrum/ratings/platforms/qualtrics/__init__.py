"""Qualtrics: the survey to import there, and its export as responses."""
