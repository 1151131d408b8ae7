"""Where the shipped resources are: inside an installed wheel, or else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_BUNDLED = _PACKAGE / "resources"
CHECKOUT = _PACKAGE.parent.parent
RESOURCES = _BUNDLED if _BUNDLED.is_dir() else CHECKOUT / "resources"
