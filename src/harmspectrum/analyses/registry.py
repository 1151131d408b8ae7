"""The analyses of a study's ratings, each by its folder, in the order of the report."""

from harmspectrum.declarations.steps import load

FOLDERS = [
    "distribution",
    "recovery",
    "agreement",
    "regressions",
    "explained",
    "robustness",
    "order",
    "audit",
    "groups",
    "explorer",
    "benchmark",
]
ANALYSES = [load(f"harmspectrum.analyses.{folder}") for folder in FOLDERS]
