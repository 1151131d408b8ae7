"""The slow checks of the regressions: false positives, stability and power."""
