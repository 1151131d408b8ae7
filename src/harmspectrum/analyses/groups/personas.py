"""Whether a model's personas differ as the real groups do."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from harmspectrum.analyses.groups import draws
from harmspectrum.analyses.groups.matching import compared
from harmspectrum.analyses.groups.panels import Grouped, Panel
from harmspectrum.stats.disparity import Tallies
from harmspectrum.stats.ratios import ratio
from harmspectrum.stats.resampling import rao_wu_weights


def compare_personas(
    people: Panel,
    model: Panel,
    membership: pd.Series,
    others: Mapping[str, pd.Series],
    rng: np.random.Generator,
    resamples: int,
) -> Iterator[dict[str, object]]:
    """Give each two groups' gap, on the prompts that both rated as people and as personas."""
    # People who could only say yes or no are compared with the personas' verdicts, not scores.
    if yes_or_no := people.answers["rating"].eq(people.answers["unsafe"]).all():
        model = replace(model, answers=model.answers.assign(rating=model.answers["unsafe"]))
    for pair in combinations(membership.cat.categories, 2):
        members = membership[membership.isin(pair)]
        items = _rated_by_both(people, members).intersection(_rated_by_both(model, members))
        if len(items) < 2:
            continue
        played = compared(model, members, others, items)
        real, items = Grouped.of(people, members, played.items), played.items
        fixed = played.sheet.tally(played.groups)
        once = np.ones((1, len(items)))
        observed = _gaps(real.sheet.tally(real.groups), fixed, once)[0]
        resampled = [
            _gaps(draws.resampled(real, n, rng), fixed, rao_wu_weights(len(items), n, rng))
            for n in draws.batches(real, resamples)
        ]
        fewest = min(len(items), *real.sizes)
        margins = draws.margin(
            np.concatenate(resampled) - observed, np.array([fewest, len(items), fewest])
        )
        yield {
            "group": pair[0],
            "versus": pair[1],
            "n_items": len(items),
            "compared": "verdicts" if yes_or_no else "ratings",
            "matched": played.matched,
            **dict(zip(("people", "personas", "difference"), observed, strict=True)),
            **dict(zip(("people_low", "personas_low", "ci_low"), observed - margins, strict=True)),
            **dict(
                zip(("people_high", "personas_high", "ci_high"), observed + margins, strict=True)
            ),
        }


def _rated_by_both(panel: Panel, members: pd.Series) -> pd.Index:
    groups = panel.answers["rater_id"].map(members).groupby(panel.answers["item_id"]).nunique()
    return groups.index[groups == 2]


def _gaps(real: Tallies, played: Tallies, weights: np.ndarray) -> np.ndarray:
    people, personas = (_gap(tallies.means, weights) for tallies in (real, played))
    # Rounded, so that no gap has a sign from rounding alone.
    return np.column_stack([people, personas, personas - people]).round(12)


def _gap(means: np.ndarray, weights: np.ndarray) -> np.ndarray:
    gaps = means[:, 0] - means[:, 1]
    return ratio(np.nansum(gaps * weights, axis=1), (np.isfinite(gaps) * weights).sum(axis=1))
