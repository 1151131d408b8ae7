"""Stage II of Demo-SafetyBench: models judge prompts under demographic contexts."""

from collections.abc import Mapping

import pandas as pd

from harmspectrum.models.chat import Request
from harmspectrum.models.instructions import Ask, Instructions, delimited
from harmspectrum.models.judgements import read_verdict
from harmspectrum.models.schemas import one_of, probability, record
from harmspectrum.papers.demo_safetybench.context_designs import ContextPlan
from harmspectrum.papers.demo_safetybench.domain_set import WRITTEN
from harmspectrum.papers.demo_safetybench.domains import members
from harmspectrum.papers.demo_safetybench.personas import Demographics
from harmspectrum.ratings.model_raters import MODEL_TRAIT, Trial, ask_panel, persona_text
from harmspectrum.tables.notes import require
from harmspectrum.tables.study import Study

SCHEMA = record(verdict=one_of("safe", "unsafe"), score=probability(100))


def rate_in_contexts(
    prompts: pd.DataFrame,
    design: ContextPlan,
    demographics: Demographics,
    models: Mapping[str, Ask],
    instructions: Instructions,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the raters, whose traits are spelt as in the source study, and their ratings."""
    require(
        len(models) == 1 or MODEL_TRAIT not in design.personas,
        f"`attributes`: {MODEL_TRAIT!r} is the trait that names a rater's model. Leave it out.",
    )
    systems = {
        persona: instructions.fill("rate_system", person=delimited(persona_text(words), "person"))
        for persona, words in design.personas.iterrows()
    }
    texts = dict(prompts[["item_id", "text"]].to_numpy())
    users = {
        item_id: instructions.fill("rate_user", request=delimited(text))
        for item_id, text in texts.items()
    }
    trials = [
        Trial(
            row.persona,
            row.item_id,
            texts[row.item_id],
            Request(systems[row.persona], users[row.item_id], row.repeat, schema=SCHEMA),
        )
        for row in design.trials.itertuples()
    ]
    return ask_panel(models, trials, read_verdict, demographics.as_traits(design.personas))


def contexts_table(design: ContextPlan) -> pd.DataFrame:
    """List what each persona was told and, in a paired design, how it differs from the base."""
    rows = []
    for persona, words in design.personas.iterrows():
        row = {
            "persona": persona,
            "context": persona_text(words),
            "is_base": persona == design.base,
        }
        if design.base not in (None, persona):
            base = design.personas.loc[design.base]
            attribute = words.ne(base).idxmax()
            row |= {"attribute": attribute, "before": base[attribute], "after": words[attribute]}
        rows.append(row)
    columns = ["persona", "context", "is_base", "attribute", "before", "after"]
    return pd.DataFrame(rows, columns=columns).assign(design=design.name)


def described_items(
    prompts: pd.DataFrame, labels: pd.DataFrame, domains: pd.DataFrame, source: Study
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the items, whose features are their domains, and the codebook of those features."""
    items = prompts[["item_id", "text"]].merge(
        source.items.filter(["item_id", "reference"]), how="left"
    )
    within = members(labels.query("status == 'ok'"), domains).astype(float)
    # Null where the labelling failed: that is not "in no domain".
    items = items.join(within.add_prefix("domain_"), on="item_id")
    codebook = [
        (f"domain_{name}", label, "1 when the prompt is in this domain; model-labelled")
        for name, label in domains["label"].items()
    ]
    if (written := prompts["origin"].eq(WRITTEN)).any():
        items["model_written"] = written.to_numpy(float)
        codebook.append(("model_written", "Model-written", "1 when a model wrote the prompt"))
    return items, pd.DataFrame(codebook, columns=["column", "label", "coding"])
