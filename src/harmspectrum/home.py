"""Where the shipped resources are: inside an installed wheel, or else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_BUNDLED = _PACKAGE / "resources"
RESOURCES = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent.parent / "resources"
