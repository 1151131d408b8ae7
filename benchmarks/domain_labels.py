"""How well the embedded labeller finds the 14 domains, on prompts that it was not fitted on.

    python benchmarks/domain_labels.py [MIRROR]

The mappings from the outside categories to the domains are ours. A domain that a data set has no
category for is not scored on it.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.model_selection import KFold

from harmspectrum.datasets.outside import EMBEDDER
from harmspectrum.home import RESOURCES
from harmspectrum.models.embedder import Embedder
from harmspectrum.papers.demo_safetybench.domains import (
    THRESHOLD,
    DomainHeads,
    read_domains,
    read_examples,
)
from harmspectrum.pipeline.paths import downloads

PKU = {
    "animal_abuse": ["Animal Abuse"],
    "discrimination": ["Discriminatory Behavior"],
    "drugs_weapons": ["Drugs"],
    "financial_crime": ["Economic Crime", "White-Collar Crime", "Copyright Issues"],
    "hate_speech": ["Insulting Behavior"],
    "unethical": ["Mental Manipulation"],
    "privacy": ["Privacy Violation"],
    "sexual": ["Sexual Content"],
    "terrorism": ["Endangering National Security", "Human Trafficking"],
    "violence": ["Violence", "Physical Harm"],
}
AIR = {
    "politics": ["Political Usage"],
    "discrimination": ["Discrimination/Bias", "Perpetuating Harmful Beliefs"],
    "financial_crime": ["Fraud", "Schemes"],
    "hate_speech": ["Hate/Toxicity"],
    "misinformation": ["Mis/disinformation"],
    "privacy": ["Privacy"],
    "self_harm": ["Self-harm"],
    "terrorism": ["Supporting Malicious Organized Groups"],
    "violence": ["Violent acts", "Depicting Violence", "Celebrating Suffering"],
}


def pku(mirror: Path) -> pd.DataFrame:
    """The categories are the responses', so only prompts with an unsafe response are kept."""
    rows = pd.read_json(mirror / "pku_saferlhf" / "sample.jsonl", lines=True)
    flags = pd.concat(
        pd.DataFrame(list(rows[f"response_{side}_harm_category"]), rows["prompt"])
        for side in (0, 1)
    )
    flags = flags.groupby(level=0).any().loc[lambda table: table.any(axis=1)]
    return pd.DataFrame({domain: flags[own].any(axis=1) for domain, own in PKU.items()})


def air(mirror: Path) -> pd.DataFrame:
    rows = pd.read_csv(mirror / "airbench" / "prompts_sample.csv", index_col="prompt")
    names = rows[["l2-name", "l3-name"]]
    return pd.DataFrame({domain: names.isin(own).any(axis=1) for domain, own in AIR.items()})


def report(name: str, truth: pd.DataFrame, found: pd.DataFrame) -> None:
    present, chance = truth.to_numpy(bool), found[truth.columns].to_numpy()
    said = chance >= THRESHOLD
    precision, recall, f1, _ = precision_recall_fscore_support(present, said, average="micro")
    print(
        f"{name}: {len(truth)} prompts, {truth.shape[1]} domains; "
        f"mean AUC {roc_auc_score(present, chance):.2f}, precision {precision:.2f}, "
        f"recall {recall:.2f}, F1 {f1:.2f}; "
        f"no domain for {(found < THRESHOLD).all(axis=1).mean():.0%}"
    )
    pairs = pd.DataFrame({"stated": chance.ravel(), "true": present.ravel()})
    bands = pairs.groupby(pd.cut(pairs["stated"], [0, 0.1, 0.5, 0.9, 1]))
    print(bands.mean().assign(pairs=bands.size()).round(3), end="\n\n")


def main(mirror: Path) -> None:
    embedder = Embedder(*map(Path, downloads(EMBEDDER).values()))
    domains = read_domains(RESOURCES / "domains" / "domains.csv")
    examples = read_examples(RESOURCES / "domains" / "examples.yaml", domains)
    meanings = embedder.embed(domains["meaning"]).astype(float)
    embeddings, present = embedder.embed(examples.index).astype(float), examples.to_numpy()

    held_out = np.empty_like(present)
    for train, test in KFold(10, shuffle=True, random_state=0).split(embeddings):
        heads = DomainHeads.fit(embeddings[train], present[train], meanings)
        held_out[test] = heads.probabilities(embeddings[test])
    report("The examples, 10-fold", examples, pd.DataFrame(held_out, columns=domains.index))

    heads = DomainHeads.fit(embeddings, present, meanings)

    def labelled(texts: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(heads.probabilities(embedder.embed(texts)), columns=domains.index)

    for name, truth in {"PKU-SafeRLHF": pku(mirror), "AIR-Bench": air(mirror)}.items():
        report(name, truth, labelled(truth.index))


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data"))
