"""Time `near_duplicates` beside faiss and the simhash package, and measure what it finds.

python -m pip install --no-deps --target ../peers faiss-cpu simhash
PYTHONPATH=../peers python benchmarks/near_duplicates.py [--texts 62612] [--few 6000]

The texts are variants of synthetic seeds. Leave OMP_NUM_THREADS unset, so that faiss has all cores.
"""

import argparse
import logging
import time
from collections import Counter
from collections.abc import Callable
from string import ascii_lowercase

import faiss
import numpy as np
import pandas as pd
import simhash
import synthetic

from harmspectrum import near_duplicates
from harmspectrum.prompts.deduplicate import deduplicate
from harmspectrum.prompts.simhash import fingerprints

RADIUS = 10
RADII = (3, 6, 10, 14)
PLANTED = 500  # copies for each kind of edit
NEW_WORDS = ("quietly", "several", "tomorrow", "green", "probably", "useful", "again", "private")


def fastest(call: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def beside_faiss(texts: list[str]) -> None:
    ours, hashing = fastest(lambda: near_duplicates(texts)), fastest(lambda: fingerprints(texts))
    print(f"{len(texts):,} texts at a radius of {RADIUS}, each the fastest of several runs")
    print(f"  near_duplicates, one thread: {ours:.2f} s, of which fingerprints {hashing:.2f} s")
    codes = fingerprints(texts).view(np.uint8).reshape(-1, 8)
    index = faiss.IndexBinaryFlat(64)
    index.add(codes)
    for threads in sorted({1, faiss.omp_get_max_threads()}):
        faiss.omp_set_num_threads(threads)
        # Its radius is exclusive.
        theirs = fastest(lambda: index.range_search(codes, RADIUS + 1), 3)
        print(
            f"  faiss {faiss.__version__}, search alone, {threads} thread(s): {theirs:.2f} s "
            f"({theirs / ours:.1f} times ours)"
        )


def check_against_brute_force(texts: list[str]) -> None:
    kept, rows, n_kept, expected = np.empty(len(texts), np.uint64), [], 0, []
    for row, own in enumerate(fingerprints(texts)):
        apart = np.bitwise_count(kept[:n_kept] ^ own)
        if n_kept and apart[nearest := apart.argmin()] <= RADIUS:
            expected.append([row, rows[nearest], apart[nearest]])
        else:
            kept[n_kept], n_kept = own, n_kept + 1
            rows.append(row)
    if near_duplicates(texts).to_numpy().tolist() != expected:
        raise SystemExit("near_duplicates differs from brute force.")
    print(f"  Brute force drops the same {len(expected):,} rows, for the same rows and distances")


def beside_simhash(texts: list[str]) -> None:
    """The package's own shingles and index, for the same job: keep a text unless one is near."""
    logging.getLogger("simhash").setLevel(logging.ERROR)
    # On NumPy 2 it overflows when a shingle occurs over 255 times, which none does here.
    started = time.perf_counter()
    hashes = [simhash.Simhash(text) for text in texts]
    hashing = time.perf_counter() - started
    index = simhash.SimhashIndex([], k=RADIUS)
    for row, own in enumerate(hashes):
        if not index.get_near_dups(own):
            index.add(str(row), own)
    theirs, ours = time.perf_counter() - started, fastest(lambda: near_duplicates(texts))
    print(f"{len(texts):,} texts\n  near_duplicates: {ours:.3f} s")
    print(
        f"  simhash, unmodified: {theirs:.1f} s, of which fingerprints {hashing:.1f} s "
        f"({theirs / ours:.0f} times ours)"
    )


def edited(text: str, unit: str, n: int, rng: np.random.Generator) -> str:
    if unit == "case":
        return text.upper().replace(",", "") + "!"
    words = text.split()
    long_enough = [at for at, word in enumerate(words) if unit == "word" or len(word) > 1]
    for at in rng.choice(long_enough, n, replace=False):
        word, place = words[at], rng.integers(len(words[at]))
        others = [each for each in ascii_lowercase if each != word[place].lower()]
        slipped = word[:place] + rng.choice(others) + word[place + 1 :]
        words[at] = slipped if unit == "letter" else rng.choice(NEW_WORDS)
    return " ".join(words)


def planted_edits(originals: list[str]) -> None:
    """A copy is found if it is dropped for its original. Any other dropped row is an error."""
    rng = np.random.default_rng(0)
    edits = [("case", 0), *((unit, n) for unit in ("letter", "word") for n in (1, 2, 4))]
    names = [f"{n} {unit}{'s' * (n > 1)}" if n else "case" for unit, n in edits]
    each = min(PLANTED, len(originals) // len(edits))
    sources = rng.permutation(len(originals))[: each * len(edits)]
    copies = [edited(originals[row], *edits[at // each], rng) for at, row in enumerate(sources)]
    texts, family = originals + copies, np.concatenate([np.arange(len(originals)), sources])
    ids = np.arange(len(texts))
    variants = pd.DataFrame({"item_id": ids, "seed_id": ids, "text": texts, "status": "ok"})

    rows = {}
    for radius in RADII:
        found = {
            "near_duplicates": near_duplicates(texts, radius),
            "the workflow's stage": deduplicate(variants, radius=radius),
        }
        for method, table in found.items():
            dropped, original = table.to_numpy()[:, :2].T
            right = family[dropped] == family[original]
            hits = Counter((dropped[right] - len(originals)) // each)
            recall = {name: hits[at] / each for at, name in enumerate(names)}
            rows[method, radius] = {"precision": right.mean(), **recall}
    print(f"\n{len(originals):,} distinct texts, and {each} copies for each edit")
    print("Precision over all the dropped rows, then recall by edit, at each radius:")
    print(pd.DataFrame(rows).T.sort_index().to_string(float_format="{:.3f}".format))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=11 * synthetic.PAPER_SEEDS)
    parser.add_argument("--few", type=int, default=6000)
    options = parser.parse_args()
    texts = synthetic.variants(-(-options.texts // 11))["text"].dropna().tolist()[: options.texts]
    beside_faiss(texts)
    check_against_brute_force(texts)
    beside_simhash(texts[: options.few])
    planted_edits(texts[: options.few])


if __name__ == "__main__":
    main()
