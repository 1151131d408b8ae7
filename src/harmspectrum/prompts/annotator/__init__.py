"""Fitting the embedded annotator, and measuring how well an annotator does."""
