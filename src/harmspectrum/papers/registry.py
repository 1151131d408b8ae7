"""The papers, each by its folder."""

from harmspectrum.declarations.steps import load

FOLDERS = [
    "pluriharms",
    "demo_safetybench",
    "sharp",
    "saferlhf",
]
PAPERS = [load(f"harmspectrum.papers.{folder}") for folder in FOLDERS]
