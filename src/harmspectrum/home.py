"""Where the workflow and its resources are: inside an installed wheel, or else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
HOME = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent
RESOURCES = HOME / "resources"
TAXONOMY = RESOURCES / "taxonomy.csv"
# Where the workflow writes, within the folder in which it runs.
RESULTS = Path("results")
