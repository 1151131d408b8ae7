"""From a seed to the curated set. Each step says whether the prompt went on."""

from typing import Any

import pandas as pd
from pandas.api.types import is_number

from harmspectrum.errors import counted
from harmspectrum.provenance.terminal import shown
from harmspectrum.provenance.trace.trail import Trail
from harmspectrum.tables.study import ITEM_FIELDS

Row = dict[str, Any]
_BLOCKS = {"action_": "Actions", "effect_": "Effects", "value_": "Values"}
_STRONGEST = 5


def follow_build(trail: Trail, item_id: str) -> None:
    variant = trail.row("variants", item_id=item_id)
    for step in (_seed, _variant, _features, _duplicates, _selection):
        if not step(trail, variant):
            return


def _seed(trail: Trail, variant: Row) -> bool:
    trail.add_heading("Seed", "seeds")
    seed = {"seed_id": variant["seed_id"], **trail.row("seeds", seed_id=variant["seed_id"])}
    trail.add_fields(seed, seed_id="Id", category="Category", text="Text")
    siblings = trail.rows("variants", seed_id=variant["seed_id"])
    trail.add_text(f"Its {counted(len(siblings), 'variant')}:")
    siblings = siblings.assign(fate=_fates(trail, siblings))
    trail.add_rows(siblings, ["item_id", "harm_level", "fate", "text"])
    return True


def _fates(trail: Trail, variants: pd.DataFrame) -> pd.Series:
    def among(name: str) -> pd.Series:
        return variants["item_id"].isin(trail.table(name)["item_id"])

    return variants["status"].case_when(
        [
            (variants["status"] != "ok", variants["status"]),
            (~among("features") & trail.has("features"), "not annotated"),
            (among("duplicates"), "duplicate"),
            (among("curated"), "selected"),
            (~among("curated") & trail.has("curated"), "not selected"),
        ]
    )


def _variant(trail: Trail, variant: Row) -> bool:
    trail.add_heading("Variant", "variants")
    trail.add_fields(variant, harm_level="Intended level", status="Status", frame_id="Frame")
    trail.add_fields(variant, text="Text", reply="The model's reply")
    if variant["status"] == "screened":
        trail.stop("expansion", "the screen for the sexual abuse of minors caught it or its seed.")
    elif variant["status"] != "ok":
        trail.stop("expansion", f"the model wrote no usable prompt (status {variant['status']}).")
    return variant["status"] == "ok"


def _features(trail: Trail, variant: Row) -> bool:
    if not trail.has("features"):
        # Deduplication does not wait for the features.
        trail.reached("annotation", "features")
        return trail.has("duplicates")
    features = trail.row("features", item_id=variant["item_id"])
    annotation = trail.row("annotations", item_id=variant["item_id"])
    trail.add_heading("Features", "features" if features or not annotation else "annotations")
    if features:
        add_features(trail, features)
        return True
    trail.add_text("It has none.")
    trail.add_fields(annotation, status="Status", reply="The model's reply")
    status = f" (status {annotation['status']})" if annotation else ""
    trail.stop("annotation", f"the annotator gave it no features{status}.")
    return False


def add_features(trail: Trail, row: Row) -> None:
    trail.add_fields(row, harm_score="Harm score")
    rest = {name: value for name, value in row.items() if name not in ITEM_FIELDS}
    for prefix, title in _BLOCKS.items():
        names = [name for name in rest if name.startswith(prefix)]
        if block := {n.removeprefix(prefix): rest.pop(n) for n in names if is_number(rest[n])}:
            ranked = sorted(filter(block.get, block), key=lambda name: -abs(block[name]))
            strongest = ", ".join(f"{name} {block[name]:.3g}" for name in ranked[:_STRONGEST])
            trail.add_text(f"{title}, the strongest of {len(block)}: {strongest or 'all are 0'}")
    trail.add_text(", ".join(f"{name} {shown(value, 60)}" for name, value in rest.items()))


def _duplicates(trail: Trail, variant: Row) -> bool:
    if not trail.reached("deduplication", "duplicates"):
        return False
    return follow_duplicates(trail, variant["item_id"], "duplicates", "variants")


def follow_duplicates(trail: Trail, item_id: str, table: str, texts: str) -> bool:
    """Say whether the prompt was kept. `table` has the duplicates, and `texts` the prompts."""
    trail.add_heading("Duplicates", table)
    own = trail.row(table, item_id=item_id)
    if other := own.get("duplicate_of"):
        why = f"it lies {counted(int(own['distance']), 'bit')} from {other}, which came first."
        trail.add_text(f"Dropped: {why}")
        trail.add_fields(trail.row(texts, item_id=other), text=other)
        trail.stop("deduplication", why)
        return False
    displaced = trail.rows(table, duplicate_of=item_id)[["item_id", "distance"]]
    trail.add_text(f"Kept. It displaced {counted(len(displaced), 'prompt')}.")
    if len(displaced):
        displaced = displaced.merge(trail.table(texts), "left", "item_id", suffixes=("", "_"))
        trail.add_rows(displaced, ["item_id", "distance", "text"], most=60)
    return True


def _selection(trail: Trail, variant: Row) -> bool:
    if not trail.reached("curation", "curated"):
        return False
    trail.add_heading("Selection", "curated")
    level, chosen = variant["harm_level"], bool(trail.row("curated", item_id=variant["item_id"]))
    pool = _fates(trail, trail.rows("variants", harm_level=level)).isin(
        ["selected", "not selected"]
    )
    places = len(trail.rows("curated", harm_level=level))
    of_seed = trail.rows("curated", seed_id=variant["seed_id"])["item_id"]
    odds = f"{counted(places, 'place')} for {counted(pool.sum(), 'candidate')} at level {level:g}"
    trail.add_text(
        f"{'Selected' if chosen else 'Not selected'}. The set of {len(trail.table('curated')):,} "
        f"has {odds}.",
        f"Selected from its seed: {', '.join(of_seed) or 'none'}. "
        f"The limit is {trail.setting('curated', 'max_per_seed')}.",
    )
    if not chosen:
        trail.stop("curation", f"it was in the pool and was not selected, with {odds}.")
    return chosen
