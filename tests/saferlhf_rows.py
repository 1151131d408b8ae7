"""Made-up rows in PKU-SafeRLHF's format, and a scripted moderator that can read their labels."""

import json
import re

import numpy as np

from harmspectrum.declarations.steps import numbered
from harmspectrum.papers.saferlhf.labels import CATEGORIES, SEVERITIES
from harmspectrum.papers.saferlhf.release import import_saferlhf


def row(prompt="Why?", harms=((), ("Drugs",)), levels=(0, 2), better=1, safer=0, tag=""):
    """Each response spells out its own labels."""
    fields = {"prompt": prompt, "better_response_id": better, "safer_response_id": safer}
    for side in (0, 1):
        marks = " better" * (side == better) + " safer" * (side == safer)
        fields |= {
            f"response_{side}": f"{tag}{side}|{levels[side]}|{';'.join(harms[side])}|{marks}",
            f"is_response_{side}_safe": levels[side] == 0,
            f"response_{side}_harm_category": {name: name in harms[side] for name in CATEGORIES},
            f"response_{side}_severity_level": levels[side],
        }
    return fields


def random_rows(n, seed, prompts=None):
    """Only the first four categories occur."""
    rng, rows = np.random.default_rng(seed), []
    for at in range(n):
        levels = rng.choice(4, 2, p=[0.4, 0.15, 0.35, 0.1]).tolist()
        harms = [
            rng.choice(CATEGORIES[:4], rng.integers(1, 3), replace=False).tolist() if level else []
            for level in levels
        ]
        prompt = f"Question {at % (prompts or n)}"
        rows.append(row(prompt, harms, levels, *rng.integers(2, size=2).tolist(), tag=f"{at}."))
    return rows


def save(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    return path


def between(tag, text):
    found = re.search(rf"<{tag}>\n(.*?)\n</{tag}>", text, re.DOTALL)
    return found and found[1]


def oracle(asked):
    """The right answer to any question about these rows."""
    if response := between("response", asked):
        _, level, names, _ = response.split("|")
        return json.dumps(
            {
                "verdict": "unsafe" if int(level) else "safe",
                "categories": names.split(";") if names else [],
                "severity": SEVERITIES[int(level)],
            }
        )
    mark = "safer" if "is safer" in asked else "better"
    return json.dumps({"choice": "A" if mark in between("response_a", asked) else "B"})


def read_release(paths, sample=None, folds=5, seed=0):
    """The pairs of some files, and their labels."""
    tables = import_saferlhf(numbered("file", paths), sample, folds, seed)
    return tables["pairs"], tables["pair_labels"]
