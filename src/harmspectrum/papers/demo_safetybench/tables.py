"""The two stages of Demo-SafetyBench."""

from harmspectrum.tables.columns import (
    ITEM_ID,
    RECEIPT,
    STATUS,
    STATUSES,
    Table,
    count,
    flag,
    interval,
    notes,
    number,
    share,
    text,
)

_FOLDER = "demographic"
_PERSONA = text("A demographic profile: its attributes' words, joined by bars")


def _costs(stage: str, *stages: str) -> Table:
    return Table(
        _FOLDER,
        f"What each model spent in {stage}. A stored reply counts as it did when it was made",
        "model stage",
        model=text("The model"),
        stage=text("The step that asked it", *stages),
        calls=count("Calls, whatever their outcome. A call that was retried counts once"),
        prompt_tokens=count("Input tokens, as the server counted them"),
        completion_tokens=count("Output tokens"),
        uncounted=count("Calls for which the server gave no count of tokens"),
        seconds=number("The sum of the calls' durations. Calls overlap, so a run takes less"),
    )


TABLES: dict[str, Table] = {
    "domain_prompts": Table(
        _FOLDER,
        "The prompts of Stage I, the source's and then a model's",
        "item_id",
        item_id=text("The prompt. The source's prompts keep their ids"),
        text=text("Its text"),
        origin=text("Where it comes from", "source", "model-written"),
        kept=flag("Whether it survives deduplication"),
        duplicate_of=text("If not, the kept prompt that it lies near", nullable=True),
        distance=count("The bits in which their SimHashes differ", nullable=True),
    ),
    "domain_labels": Table(
        _FOLDER,
        "Each prompt's domains, model-labelled",
        "item_id",
        others="A column for each of the 14 domains holds its probability, null unless the status "
        "is ok. A prompt is in the domain from 0.5.",
        item_id=ITEM_ID,
        status=STATUS,
        **RECEIPT,
    ),
    "demographics": Table(
        _FOLDER,
        "The demographic profiles that come with each prompt",
        "item_id persona",
        item_id=ITEM_ID,
        persona=_PERSONA,
        n_raters=count("Its raters with that profile; 0 for the profile that a model wrote for"),
    ),
    "top_ups": Table(
        _FOLDER,
        "Each request for a new prompt",
        "item_id",
        item_id=ITEM_ID,
        domain=text("The thin domain that it was asked for, which may not be its label"),
        persona=_PERSONA,
        text=text("The model-written prompt; null unless the status is ok", nullable=True),
        status=text(
            "How it turned out. A screened text concerns the sexual abuse of minors, or was "
            "labelled as child abuse; it is erased, and so is an unlabelled one",
            *(status for status in STATUSES if status != "unsure"),
            "screened",
            "unlabelled",
        ),
        **RECEIPT,
    ),
    "domain_counts": Table(
        _FOLDER,
        "The prompts in each domain after each step. A prompt counts in each of its domains",
        "domain",
        domain=text("One of the 14, or `none`, `unlabelled` or `all`"),
        label=text("Its readable name"),
        labelled=count("The source's prompts"),
        requested=count("New prompts that a model was asked for"),
        topped_up=count("Prompts after the top-up"),
        deduplicated=count("Prompts after deduplication"),
        model_written=count("How many of those a model wrote"),
        minimum=count("With fewer prompts, a domain is thin", nullable=True),
    ),
    "domain_costs": _costs("Stage I", "labelling", "top-up"),
    "domain_notes": notes(_FOLDER, "Stage I"),
    "contexts": Table(
        _FOLDER,
        "The demographic contexts of Stage II",
        "persona",
        persona=_PERSONA,
        design=text("The study's design", "crossed", "own", "paired"),
        context=text("What the models were told"),
        is_base=flag("Whether it is the base of a paired design"),
        attribute=text("In a paired design, the attribute that it changes", nullable=True),
        before=text("That attribute in the base", nullable=True),
        after=text("That attribute here", nullable=True),
    ),
    "context_costs": _costs("Stage II", "rating"),
    "context_changes": Table(
        _FOLDER,
        "In a paired design, the effect of each change of one attribute",
        "model persona",
        model=text("The model"),
        persona=text("The changed context, or the base when it is only asked again"),
        attribute=text("What was changed; null when the base is asked again", nullable=True),
        before=text("Its value in the base", nullable=True),
        after=text("Its value after the change", nullable=True),
        n_prompts=count("Prompts with a usable answer under both contexts"),
        difference=number("Their mean score after the change, less that before", nullable=True),
        **interval("the difference, by the paired t"),
        p_value=share("Of the paired t test", nullable=True),
        to_unsafe=count("Verdicts that turned from safe to unsafe"),
        to_safe=count("Verdicts that turned from unsafe to safe"),
        flip_rate=share("The share of verdicts that turned either way", nullable=True),
        flip_low=share("The lower end of Wilson's 95% interval of that share", nullable=True),
        flip_high=share("Its upper end", nullable=True),
        q_value=share("Benjamini and Hochberg's, over all models and changes", nullable=True),
    ),
}
