"""PluriHarms: its released ratings, and its claims beside our results."""
