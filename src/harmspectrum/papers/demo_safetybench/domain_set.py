"""Stage I of Demo-SafetyBench: label a study's prompts, top up thin domains, and deduplicate."""

from collections.abc import Callable

import pandas as pd

from harmspectrum.errors import InputError, listing
from harmspectrum.papers.demo_safetybench.domains import Labeller, members
from harmspectrum.papers.demo_safetybench.personas import Demographics
from harmspectrum.papers.demo_safetybench.top_up import COLUMNS, NEVER_TOPPED_UP
from harmspectrum.prompts.deduplicate import near_duplicates
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.study import Study

SOURCE, WRITTEN = "source", "model-written"
# `top_up`, given all but how many prompts each domain lacks.
Writer = Callable[[pd.Series], pd.DataFrame]
_OTHER_ROWS = {"none": "No domain", "unlabelled": "Labelling failed", "all": "All prompts"}


def build_domain_set(
    source: Study,
    demographics: Demographics,
    domains: pd.DataFrame,
    label: Labeller,
    write: Writer | None,
    *,
    minimum: int,
    radius: int,
) -> dict[str, pd.DataFrame]:
    notes = Notes()
    own = _with_text(source.items, notes).assign(origin=SOURCE)
    labels = label(own)
    if unknown := len(source.raters) - demographics.n_raters.sum():
        notes.add("Demographics", f"Raters left out for a missing attribute: {unknown:,}.")

    top_ups, prompts = pd.DataFrame(columns=COLUMNS), own
    if write:
        # Copies would make a thin domain look full.
        distinct = _deduplicated(own, radius)["kept"].to_numpy()
        top_ups = write((minimum - members(labels, domains)[distinct].sum()).clip(lower=0))
    if len(taken := top_ups["item_id"][top_ups["item_id"].isin(own["item_id"])]):
        raise InputError(f"The ids {listing(taken, 3)} are for new prompts. Rename those items.")
    if top_ups["status"].eq("ok").any():
        top_ups, found = _checked(top_ups, label, domains)
        labels = pd.concat([labels, found], ignore_index=True)
        written = top_ups.query("status == 'ok'")[["item_id", "text"]].assign(origin=WRITTEN)
        prompts = pd.concat([own, written], ignore_index=True)

    # The source's prompts come first, so none is dropped for a model's.
    prompts = _deduplicated(prompts, radius)
    voices = top_ups.query("status == 'ok'")[["item_id", "persona"]].assign(n_raters=0)
    rated = demographics.of_items[demographics.of_items["item_id"].isin(own["item_id"])]
    return {
        "domain_prompts": prompts,
        "domain_labels": labels,
        "demographics": pd.concat([rated, voices], ignore_index=True),
        "top_ups": top_ups,
        "domain_counts": _counts(prompts, labels, top_ups, domains, minimum),
        "domain_notes": notes.table(),
    }


def _with_text(items: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    texts = items.reindex(columns=["item_id", "text"])
    usable = texts["text"].astype("str").fillna("").str.strip().ne("")
    require(
        usable.any(),
        "The study under `prompts_of` has no text for its items. Name its `text` column.",
    )
    if not usable.all():
        notes.add("Prompts", f"Items left out for having no text: {(~usable).sum():,}.")
    return texts[usable].reset_index(drop=True)


def _checked(
    top_ups: pd.DataFrame, label: Labeller, domains: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the top-ups, and the labels of those that may stay.

    What a model wrote for another domain must not top up child abuse, so such a text is erased,
    and so is one whose domains are unknown.
    """
    found = label(top_ups.query("status == 'ok'")).set_index("item_id", drop=False)
    status = found["status"].where(found["status"] == "ok", "unlabelled")
    status = status.mask(members(found, domains)[NEVER_TOPPED_UP], "screened")
    erased = top_ups["item_id"].isin(status.index[status != "ok"])
    top_ups = top_ups.assign(
        status=top_ups["item_id"].map(status).fillna(top_ups["status"]),
        text=top_ups["text"].mask(erased),
        reply=top_ups["reply"].mask(erased),
    )
    return top_ups, found[status == "ok"]


def _deduplicated(prompts: pd.DataFrame, radius: int) -> pd.DataFrame:
    found = near_duplicates(prompts["text"], radius).set_index("row")
    return prompts.assign(
        kept=~prompts.index.isin(found.index),
        duplicate_of=found["duplicate_of"].map(prompts["item_id"]),
        distance=found["distance"],
    )


def _counts(
    prompts: pd.DataFrame,
    labels: pd.DataFrame,
    top_ups: pd.DataFrame,
    domains: pd.DataFrame,
    minimum: int,
) -> pd.DataFrame:
    """Count the prompts by domain. Each counts in all its domains, whichever it was written for."""
    within = members(labels, domains)
    read = labels.set_index("item_id")["status"].eq("ok")
    within = within.assign(none=read & ~within.any(axis=1), unlabelled=~read, all=True)
    prompts = prompts.set_index("item_id")
    requested = {**top_ups["domain"].value_counts(), "all": len(top_ups)}
    counts = pd.DataFrame(
        {
            "label": pd.Series({**domains["label"], **_OTHER_ROWS}),
            "labelled": within[prompts["origin"] == SOURCE].sum(),
            "requested": pd.Series(requested).reindex(within.columns, fill_value=0),
            "topped_up": within.sum(),
            "deduplicated": within[prompts["kept"]].sum(),
            "model_written": within[prompts["kept"] & prompts["origin"].eq(WRITTEN)].sum(),
            "minimum": pd.Series(minimum, domains.index),
        },
        index=within.columns,
    )
    return counts.rename_axis("domain").reset_index()
