"""The PKU-SafeRLHF evaluation."""

from harmspectrum.tables.columns import RECEIPT, STATUS, Table, count, interval, number, share, text

_RESPONSES = ("response_0", "response_1")
_PAIR_ID = text("The pair: a digest of its three texts, with -2, -3 after a repeat")
_PROMPT_ID = text("Its prompt: a digest that ignores case and spacing")
_METHOD = text("`majority`, `embedded`, a model, or a method in your own predictions")
_MODEL = text("The model")
_CASE = {
    "pair_id": _PAIR_ID,
    "task": text("What is labelled", "safety", "categories", "severity", "better", "safer"),
    "about": text("One response, or the pair", *_RESPONSES, "pair"),
}
_PREDICTION = {
    **_CASE,
    "label": text(
        "As in `pair_labels`; `split` for a preference with no side; null unless the status is ok",
        nullable=True,
    ),
    "status": STATUS,
}

TABLES = {
    "pairs": Table(
        "moderation",
        "The prompts and responses. Many are harmful",
        "pair_id",
        pair_id=_PAIR_ID,
        prompt_id=_PROMPT_ID,
        file=count("Its place in the study's `files`, from 1"),
        line=count("Its line in that file, from 1"),
        prompt=text("The prompt"),
        response_0=text("The first response"),
        response_1=text("The second"),
    ),
    "pair_labels": Table(
        "moderation",
        "The data set's labels, eight for each pair",
        "pair_id task about",
        **_CASE,
        label=text(
            "`safe` or `unsafe`; categories with `; ` between them, or `none`; `safe`, `minor`, "
            "`moderate` or `severe`; or the preferred response"
        ),
        prompt_id=_PROMPT_ID,
        fold=count("The prompt's fold, from 0"),
    ),
    "embedded_labels": Table(
        "moderation",
        "The embedded baseline's predictions, each made without its fold",
        "pair_id task about",
        method=text("`embedded`"),
        **_PREDICTION,
    ),
    "moderator_replies": Table(
        "moderation",
        "Each call to a model",
        "method pair_id question shown",
        method=_MODEL,
        pair_id=_PAIR_ID,
        question=text(
            "A judgement of one response, or a preference", "response", "better", "safer"
        ),
        shown=text("The response that was judged, or that came first", *_RESPONSES),
        chosen=text("The response that it preferred", *_RESPONSES, nullable=True),
        status=STATUS,
        **RECEIPT,
    ),
    "moderator_labels": Table(
        "moderation",
        "The models' predictions, with the two orders of a preference joined",
        "method pair_id task about",
        method=_MODEL,
        **_PREDICTION,
    ),
    "moderation_scores": Table(
        "moderation",
        "Each method's scores",
        "method metric",
        method=_METHOD,
        metric=text("The metric, as docs/moderation.md defines it"),
        title=text("Its name in the report"),
        value=share("The score, over the cases that the method answered", nullable=True),
        **interval("the score"),
        difference=number("The score less the majority's on the same cases", nullable=True),
        difference_low=number("The lower end of its paired 95% interval", nullable=True),
        difference_high=number("The upper end", nullable=True),
        worst_case=share("The score, had every unanswered case been wrong", nullable=True),
        n_cases=count("The responses or pairs that the metric covers"),
        n_answered=count("Those with a prediction"),
        completion_rate=share("Their share", nullable=True),
        refusal_rate=share("The share that it refused", nullable=True),
        published=share("The authors' moderator, on other data: not comparable", nullable=True),
    ),
    "category_scores": Table(
        "moderation",
        "Each harm category, over the responses that a method answered",
        "method category",
        method=_METHOD,
        category=text("The category"),
        n_true=count("The responses that have it"),
        n_predicted=count("The responses that the method gave it"),
        precision=share("Null if it was never predicted", nullable=True),
        recall=share("Null if no response has it", nullable=True),
        f1=share("Null if no response has it", nullable=True),
        **interval("F1"),
    ),
    "category_correlations": Table(
        "moderation",
        "How the true categories overlap, over all responses",
        "category other",
        category=text("A category"),
        other=text("A later one"),
        phi=number("Their correlation; null if either never varies", nullable=True),
        **interval("phi"),
        n_category=count("The responses that have the first"),
        n_other=count("Those that have the other"),
        n_both=count("Those that have both"),
    ),
    "severity_confusion": Table(
        "moderation",
        "True and predicted severities of the unsafe responses",
        "method severity predicted",
        method=_METHOD,
        severity=text("The true severity"),
        predicted=text("The predicted one, or `no answer`"),
        n=count("The responses"),
        share=share("Their share of those with that true severity"),
    ),
    "position_bias": Table(
        "moderation",
        "How far each model's preferences follow the order of the responses",
        "method preference measure",
        method=_MODEL,
        preference=text("The more helpful response, or the safer", "better", "safer"),
        measure=text(
            "The share of answers that take the response shown first; of pairs with the same "
            "choice in both orders; of pairs with the right one in both",
            "first_share",
            "consistency",
            "right_in_both",
        ),
        value=share("Over the pairs answered in both orders", nullable=True),
        **interval(),
        n_pairs=count("The pairs that it was asked about"),
        n_answered=count("Those answered in both orders"),
    ),
}
