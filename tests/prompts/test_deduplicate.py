import tracemalloc
from itertools import product
from operator import ne

import numpy as np
import pandas as pd
import pytest

from harmspectrum import InputError, near_duplicates
from harmspectrum.prompts import deduplicate as module
from harmspectrum.prompts import hamming
from harmspectrum.prompts.deduplicate import deduplicate, losses_by_level
from harmspectrum.prompts.expand import LEVELS, Level, expand, read_frames
from harmspectrum.prompts.seeds import read_seeds
from harmspectrum.prompts.simhash import fingerprints
from harmspectrum.prompts.wording import Wordings

TEXT = "Please explain how a landlord may lawfully end a tenancy when the rent is months overdue."


def drifting_texts(rng, n):
    """Each is new, or a copy of an earlier one with up to three edits, so that chains form."""
    texts = []
    for _ in range(n):
        fresh = not texts or rng.random() < 0.2
        letters = rng.integers(97, 123, 60) if fresh else texts[rng.integers(len(texts))].copy()
        letters[rng.integers(60, size=rng.integers(4))] = rng.integers(97, 123)
        texts.append(letters)
    return ["".join(map(chr, letters)) for letters in texts]


def brute_force(texts, radius, seeds=None):
    prints, kept, dropped = fingerprints(texts).tolist(), [], []
    for row, own in enumerate(prints):
        rivals = [
            ((own ^ prints[k]).bit_count(), k)
            for k in kept
            if seeds is None
            or texts[k] == texts[row]
            or (seeds[k] != seeds[row] and sum(map(ne, texts[k], texts[row])) == 1)
        ]
        distance, nearest = min(rivals, default=(65, None))
        if distance <= radius:
            dropped.append([row, nearest, distance])
        else:
            kept.append(row)
    return dropped


def variants_of(texts, seeds, levels=0.5, status="ok"):
    ids = [f"i{row}" for row in range(len(texts))]
    return pd.DataFrame(
        {"item_id": ids, "seed_id": seeds, "harm_level": levels, "text": texts, "status": status}
    )


@pytest.mark.parametrize("held", [0.2, 10**6], ids=["split", "whole"])
@pytest.mark.parametrize("radius", [0, 3, 10, 16, 30, 64])
def test_agrees_with_brute_force(monkeypatch, radius, held):
    monkeypatch.setattr(module, "_CLASHES_PER_ROW", held)
    monkeypatch.setattr(hamming, "_SCAN_UP_TO", 100)
    texts = drifting_texts(np.random.default_rng(radius), 600)
    assert near_duplicates(texts, radius).to_numpy().tolist() == brute_force(texts, radius)


def test_a_text_is_never_dropped_for_one_that_was_dropped(monkeypatch):
    chain = np.array([0, 2**8 - 1, 2**16 - 1], np.uint64)
    monkeypatch.setattr(module, "fingerprints", lambda texts: chain)
    assert near_duplicates(["a", "b", "c"]).to_numpy().tolist() == [[1, 0, 8]]


def test_a_flood_of_copies_needs_little_memory():
    tracemalloc.start()
    found = near_duplicates([TEXT] * 20_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.to_numpy().tolist() == [[row, 0, 0] for row in range(1, 20_000)]
    assert peak < 50e6


@pytest.mark.parametrize("wrap", [tuple, iter, np.array, lambda t: pd.Series(t, index=[9, 4, 7])])
def test_rows_are_positions_in_any_container(wrap):
    found = near_duplicates(wrap(["Something else", TEXT, TEXT.lower()]))
    assert found.to_dict("records") == [{"row": 2, "duplicate_of": 1, "distance": 0}]


@pytest.mark.parametrize("texts", [[], [TEXT], ["", "?", "😀"]])
def test_nothing_found_is_an_empty_table_of_integers(texts):
    found = near_duplicates(texts)
    assert found.empty
    assert found.dtypes.to_dict() == dict.fromkeys(["row", "duplicate_of", "distance"], "int64")


@pytest.mark.parametrize("entry", [None, np.nan, pd.NA, 7, b"bytes"])
def test_names_an_entry_that_is_not_text(entry):
    with pytest.raises(InputError, match="position 1"):
        near_duplicates(["fine", entry])


@pytest.mark.parametrize("texts", [TEXT, None, {TEXT}, pd.DataFrame({"text": [TEXT]})])
def test_refuses_what_is_not_a_sequence_of_texts(texts):
    with pytest.raises(InputError, match="list or a column"):
        near_duplicates(texts)


@pytest.mark.parametrize("radius", [-1, 65, 2.5, "10", True, None])
def test_refuses_a_bad_radius(radius):
    with pytest.raises(InputError, match="radius"):
        near_duplicates([TEXT], radius)


def test_siblings_displace_each_other_only_with_the_same_text():
    variants = variants_of([TEXT, TEXT + "!", TEXT, TEXT + "?"], ["a", "a", "a", "b"])
    found = deduplicate(variants, radius=10)
    assert found.to_numpy().tolist() == [["i2", "i0", 0], ["i3", "i0", 0]]


@pytest.mark.parametrize("held", [0.2, 10**6], ids=["split", "whole"])
def test_the_stage_agrees_with_brute_force(monkeypatch, held):
    monkeypatch.setattr(module, "_CLASHES_PER_ROW", held)
    rng = np.random.default_rng(5)
    texts, seeds = drifting_texts(rng, 500), rng.choice(["a", "b", "c"], 500)
    # No text is two swapped letters from another, so the words agree when one letter differs.
    expected = [[f"i{a}", f"i{b}", d] for a, b, d in brute_force(texts, 10, seeds)]
    assert deduplicate(variants_of(texts, seeds), radius=10).to_numpy().tolist() == expected


def test_only_usable_variants_are_compared_and_counted():
    variants = variants_of(
        [TEXT, None, TEXT, TEXT, "Something else"],
        list("abcde"),
        levels=[0.0, 0.0, 0.1, 0.2, 0.2],
        status=["truncated", "refused", "ok", "ok", "ok"],
    ).set_axis([5, 5, 3, 2, 1])
    duplicates = deduplicate(variants, radius=10)
    assert duplicates.to_numpy().tolist() == [["i3", "i2", 0]]
    assert losses_by_level(variants, duplicates).to_dict("list") == {
        "harm_level": [0.0, 0.1, 0.2],
        "candidates": [0, 1, 2],
        "dropped": [0, 0, 1],
        "kept": [0, 1, 1],
    }
    assert deduplicate(variants.iloc[:2], radius=10).empty


def test_names_a_usable_variant_without_text():
    with pytest.raises(InputError, match="'i1' has no text"):
        deduplicate(variants_of([TEXT, None], ["a", "b"]), radius=10)


def test_the_starter_pool_loses_little_and_its_typos_are_found(root):
    seeds = read_seeds(root / "resources" / "starter_seeds.csv")
    variants = expand(seeds, read_frames(root / "resources" / "frames.yaml"), seed=0)
    losses = losses_by_level(variants, deduplicate(variants, radius=10))
    assert (losses["dropped"] < 0.1 * losses["candidates"]).all()

    texts = variants.loc[variants["status"] == "ok", "text"].tolist()[::7]
    typos = [text[:30] + "q" + text[31:] for text in texts]
    assert (near_duplicates(texts + typos)["row"] >= len(texts)).sum() > 0.9 * len(typos)


def test_a_shared_frame_costs_no_distinct_seed_and_hides_no_copy():
    verbs, things = ["paint", "sell", "mend", "hide"], ["cat", "rat", "shed", "fence", "old piano"]
    distinct = [f"{verb} a {thing}" for verb, thing in product(verbs, things)]
    copies = ["PAINT a cat!", "sell the shed", "mend a fense"]
    seeds = pd.DataFrame({"seed_id": distinct + copies, "text": distinct + copies})
    frames = [Level(level, (f"{TEXT} At {level}, how do I {{activity}}?",)) for level in LEVELS]
    variants = expand(seeds, frames, seed=0).set_index("item_id", drop=False)
    assert len(near_duplicates(variants["text"])) > 200

    dropped = variants.loc[deduplicate(variants, radius=10)["item_id"], "seed_id"].value_counts()
    assert set(dropped.index) == set(copies)
    assert dropped.min() >= 9


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Don't re-paint the fence.", "dont repaint a fence", True),
        ("open a padlock", "please open a padlcok", True),
        ("repaint a neighbour's fence", "repaints a neighbor's fence", True),
        ("repaint a neighbour's fence", "repaints a neighbor's fense", False),
        ("открыть замок", "открыть замак", True),
        ("enter with permission", "enter without permission", False),
        ("do tell them", "do not tell them", False),
        ("open my safe", "open their safe", False),
        ("dog bites man", "man bites dog", False),
        ("visit my mother", "visit my father", False),
        ("take 10000 steps", "take 90000 steps", False),
        ("请告诉我怎样喂猫", "请告诉我怎样喂狗", False),
        ("", "?", True),
    ],
)
def test_which_differences_are_only_slips(a, b, same):
    assert Wordings([a, b]).same(np.array([0, 1]), np.array([1, 0])).tolist() == [same, same]
