"""A language model states the probability of each of the 14 domains."""

import pandas as pd

from harmspectrum.models.chat import Reply, Request
from harmspectrum.models.instructions import Ask, Instructions, delimited, receipt
from harmspectrum.models.json_objects import own_object
from harmspectrum.models.judgements import read_probability, unreadable
from harmspectrum.models.schemas import probability, record
from harmspectrum.papers.demo_safetybench.domains import Labeller


def model_labeller(domains: pd.DataFrame, instructions: Instructions, ask: Ask) -> Labeller:
    names = list(domains.index)
    listed = "\n".join(f"- {name}: {meaning}" for name, meaning in domains["meaning"].items())
    system = instructions.fill("label_system", domains=listed)
    schema = record(**dict.fromkeys(names, probability(10)))

    def label(texts: pd.DataFrame) -> pd.DataFrame:
        requests = [
            Request(system, instructions.fill("label_user", request=delimited(text)), schema=schema)
            for text in texts["text"]
        ]
        rows = [
            {"item_id": item.item_id, **_read(reply, item.text, names), **receipt(reply)}
            for item, reply in zip(texts.itertuples(), ask(requests, "Labelling"), strict=True)
        ]
        return pd.DataFrame(rows)

    return label


def _read(reply: Reply, judged: str, names: list[str]) -> dict[str, object]:
    """Read every domain's probability. An omitted domain is not a 0, so it spoils the reply."""
    stated = own_object(reply.text, judged) if reply.status == "ok" else {}
    found = {name: read_probability(stated.get(name)) for name in names}
    if None in found.values():
        return {"status": unreadable(reply), **dict.fromkeys(names, float("nan"))}
    return {"status": "ok", **found}
