"""The categories by which the prompt explorer sorts and filters."""

from collections.abc import Iterator

import pandas as pd

from harmspectrum.report.labels import Labels
from harmspectrum.tables.study import Study

# A feature with more values than this is free text.
MOST_VALUES = 400


def categories(study: Study, seeds: pd.DataFrame | None, labels: Labels) -> tuple[str, pd.Series]:
    """Return what the categories are, and a list of them for each prompt that has any."""
    for meaning, names in _candidates(study, seeds, labels):
        if names.notna().any():
            return meaning, names.dropna().astype(str).groupby(level=0).agg(list)
    return "", pd.Series()


def _candidates(
    study: Study, seeds: pd.DataFrame | None, labels: Labels
) -> Iterator[tuple[str, pd.Series]]:
    """Yield the possible categorisations, best first, by prompt. One may name a prompt twice."""
    items = study.items.set_index("item_id")
    if seeds is not None and "seed_id" in items:
        yield "its seed's category", items["seed_id"].map(seeds.set_index("seed_id")["category"])

    numeric = items[study.features].select_dtypes(["number", "bool"])
    actions, domains = (
        numeric.filter(regex=f"^{prefix}_").astype(float) for prefix in ("action", "domain")
    )
    largest = actions.eq(actions.max(axis=1), axis=0) & actions.gt(0)
    yield "the action with its largest share, or each of those that tie", _named(largest, labels)
    yield "each domain that it is in", _named(domains.eq(1), labels)

    words = [name for name in study.features if name not in numeric]
    for name in sorted(words, key=lambda name: "categor" not in name.casefold()):
        if 1 < items[name].nunique() <= MOST_VALUES:
            yield f"its feature “{labels.trait(name)}”", items[name]


def _named(marks: pd.DataFrame, labels: Labels) -> pd.Series:
    """Return the label of each marked cell's column."""
    names = [labels.known.get(name) or labels.trait(name.partition("_")[2]) for name in marks]
    rows, columns = marks.to_numpy(bool).nonzero()
    return pd.Series([names[column] for column in columns], marks.index[rows], dtype=object)
