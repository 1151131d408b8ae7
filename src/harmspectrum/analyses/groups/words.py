"""The words for the measures of groups, and for what they are held against."""

DISPARITIES = {
    "sensitivity": "Sensitivity",
    "sensitivity_root": "Root of sensitivity, the SD of group means",
    "dpd": "DPD, the gap in unsafe rate",
    "eod": "EOD, the gap in error rate",
    "icc": "ICC between the groups' means",
    "correlation": "Correlation between the groups' means",
}
REFERENCES = {
    "label": "the items' reference label",
    "level": "the intended harm level",
    "majority": "the panel's majority verdict",
}
