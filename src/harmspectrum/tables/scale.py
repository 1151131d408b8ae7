"""Whether a study's ratings are binary, ordinal or continuous."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from harmspectrum.tables.study import Study

# A scale from 0 to 10 has this many steps.
MOST_STEPS = 11
# A rating may be this share of a step away from it, as 0.33 is from a third.
_ROUNDING = 0.02


@dataclass(frozen=True)
class Scale:
    kind: Literal["binary", "ordinal", "continuous"]
    steps: tuple[float, ...] = ()  # the ratings that were given, in order; none if continuous


def scale_of(study: Study) -> Scale:
    """Return the kind of scale that the usable ratings lie on, and its steps.

    Two values are binary. Up to 11 evenly spaced steps are ordinal, even if a third of them went
    unused. Repeats count one by one, so their mean in `Study.answers` may lie between steps.
    """
    usable = study.ratings.loc[study.ratings["status"] == "ok", "rating"]
    values = np.unique(usable.to_numpy(float))
    if len(values) == 2:
        return Scale("binary", tuple(values.tolist()))
    if len(values) > 2:
        for n_steps in range(len(values), min(MOST_STEPS, len(values) * 3 // 2) + 1):
            places = (values - values[0]) / np.ptp(values) * (n_steps - 1)
            if abs(places - places.round()).max() <= _ROUNDING:
                return Scale("ordinal", tuple(values.tolist()))
    return Scale("continuous")
