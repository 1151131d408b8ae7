"""Figures and the HTML report, from result tables alone."""
