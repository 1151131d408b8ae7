"""PluriHarms's regressions, and the checks of what they find."""
