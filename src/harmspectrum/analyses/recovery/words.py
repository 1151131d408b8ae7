"""What the figure and the finding both count as finding a planted effect."""

import pandas as pd


def planted_effects(recovery: pd.DataFrame) -> pd.DataFrame:
    """Return the planted effects. One is `found` if its whole interval has the planted sign."""
    effects = recovery.query("kind != 'variance' and planted != 0")
    ends = effects[["ci_low", "ci_high"]].mul(effects["planted"], axis=0)
    return effects.assign(found=ends.gt(0).all(axis=1))
