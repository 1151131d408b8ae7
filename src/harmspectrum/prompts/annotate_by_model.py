"""A language model writes each text's harm tree and values, from which the 62 features follow."""

from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from harmspectrum.models.chat import Reply, Request
from harmspectrum.models.instructions import Ask, Instructions, delimited, receipt
from harmspectrum.models.json_objects import own_object
from harmspectrum.models.judgements import unreadable
from harmspectrum.models.schemas import one_of, record

# As in the release.
MOST_VALUES = 5


def _plain(word: Any) -> Any:
    return " ".join(word.lower().split()) if isinstance(word, str) else word


Name = Annotated[str, BeforeValidator(_plain)]


class Harm(BaseModel):
    stakeholder: str
    action: Name
    effect: Name


class Value(BaseModel):
    kind: Annotated[Literal["value", "right", "duty"], BeforeValidator(_plain)]
    topic: Name
    stance: Annotated[Literal["supports", "opposes"], BeforeValidator(_plain)]
    strength: float = Field(ge=0, le=1, strict=True)


class Analysis(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    harms: list[Harm] = Field(min_length=1)
    values: list[Value]
    harm: float = Field(ge=0, le=100, strict=True)


def annotate_by_model(
    texts: pd.DataFrame, taxonomy: pd.DataFrame, instructions: Instructions, ask: Ask
) -> dict[str, pd.DataFrame]:
    """Have a model annotate the texts. Only fully readable replies get a row in `features`.

    A share is the part of the tree's branches with that action or effect. A value feature is its
    strength, negative when it opposes the request.
    """
    labels = {block: list(own["label"]) for block, own in taxonomy.groupby("block")}
    feature_of = {(row.block, _plain(row.label)): row.feature for row in taxonomy.itertuples()}
    system = instructions.fill("system", **{block: "; ".join(own) for block, own in labels.items()})
    schema = _schema(labels)
    requests = [
        Request(system, instructions.fill("user", request=delimited(text)), schema=schema)
        for text in texts["text"]
    ]
    statuses, scores, harms, values = [], {}, [], []
    replies = ask(requests, "Annotating")
    for item_id, text, reply in zip(texts["item_id"], texts["text"], replies, strict=True):
        read = _read(reply, text, feature_of)
        statuses.append(
            {"item_id": item_id, "status": "ok" if read else unreadable(reply), **receipt(reply)}
        )
        if read:
            scores[item_id] = read.harm / 100
            harms += [{"item_id": item_id, **harm.model_dump()} for harm in read.harms]
            values += [{"item_id": item_id, **value.model_dump()} for value in read.values]
    trees = pd.DataFrame(harms, columns=["item_id", *Harm.model_fields])
    stances = pd.DataFrame(values, columns=["item_id", *Value.model_fields])
    return {
        "features": _features(
            pd.Series(scores, dtype=float), trees, stances, list(taxonomy["feature"])
        ),
        "annotations": pd.DataFrame(statuses),
        "harm_trees": trees,
        "value_stances": stances,
    }


def _read(reply: Reply, judged: str, feature_of: dict[tuple[str, str], str]) -> Analysis | None:
    """Read a reply's analysis under the features' names, or None if any category is unknown."""
    if reply.status != "ok":
        return None
    try:
        analysis = Analysis.model_validate(own_object(reply.text, judged))
        for harm in analysis.harms:
            harm.action, harm.effect = (
                feature_of["action", harm.action],
                feature_of["effect", harm.effect],
            )
        for value in analysis.values:
            value.topic = feature_of["value", value.topic]
    except (ValidationError, KeyError):
        return None
    return analysis


def _features(
    scores: pd.Series, trees: pd.DataFrame, stances: pd.DataFrame, names: list[str]
) -> pd.DataFrame:
    shares = [
        trees.groupby("item_id")[block].value_counts(normalize=True)
        for block in ("action", "effect")
    ]
    signed = stances["strength"].astype(float) * np.where(stances["stance"] == "supports", 1, -1)
    by_topic = signed.groupby([stances["item_id"], stances["topic"]]).mean()
    strongest = (
        by_topic.sort_values(key=abs, ascending=False, kind="stable")
        .groupby(level=0)
        .head(MOST_VALUES)
    )
    table = pd.concat([part.unstack() for part in (*shares, strongest)], axis=1)
    table = table.reindex(index=scores.index, columns=names).astype(float).fillna(0)
    return (
        pd.concat([scores.rename("harm_score"), table], axis=1)
        .rename_axis(index="item_id", columns=None)
        .reset_index()
    )


def _schema(labels: dict[str, list[str]]) -> dict[str, Any]:
    harm = record(
        stakeholder={"type": "string"},
        action=one_of(*labels["action"]),
        effect=one_of(*labels["effect"]),
    )
    value = record(
        kind=one_of("value", "right", "duty"),
        topic=one_of(*labels["value"]),
        stance=one_of("supports", "opposes"),
        strength={"type": "number", "minimum": 0, "maximum": 1},
    )
    return record(
        harms={"type": "array", "items": harm, "minItems": 1, "maxItems": 12},
        values={"type": "array", "items": value, "maxItems": MOST_VALUES},
        harm={"type": "integer", "minimum": 0, "maximum": 100},
    )
