"""The words for the screening rules."""

RULES = {
    "failed_checks": "Failed attention checks",
    "too_fast": "Too fast",
    "straight_lining": "One answer throughout",
    "inconsistent_repeats": "Inconsistent repeats",
    "unfinished": "Did not finish",
    "declined": "Did not consent",
    "withdrawn": "Withdrew",
}
