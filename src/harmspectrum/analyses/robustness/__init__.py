"""Whether each finding of the regressions holds under other tests."""
