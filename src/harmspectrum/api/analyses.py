"""Running the analyses of ratings, and the risk profiles, from Python."""

from collections.abc import Mapping, Sequence
from typing import Any

from harmspectrum.analyses.regressions.planned import check_settings
from harmspectrum.analyses.study_settings import RatedStudy
from harmspectrum.api.results import Results
from harmspectrum.api.studies import (
    Source,
    files_of,
    is_folder,
    read_folder,
    read_study,
    with_files,
)
from harmspectrum.config.root import Config
from harmspectrum.declarations.settings import as_list, parse_options
from harmspectrum.errors import InputError, listing
from harmspectrum.papers.sharp.settings import RiskAnalysis, RiskStudy, ScoreTable
from harmspectrum.pipeline.workspace import Workspace, choose_steps, source_steps
from harmspectrum.tables.study import Study


def analyze(
    study: Study | Source,
    *,
    only: str | Sequence[str] | None = None,
    family: str | None = None,
    terms: str | Sequence[str] | None = None,
    audit: bool | Mapping[str, Any] = False,
    seed: int = 0,
    **options: Any,
) -> Results:
    """Run the analyses of a study's ratings, as `harmspectrum analyze` and the workflow do.

    Parameters
    ----------
    study
        What `read_study` returned, or anything that it takes.
    only
        The analyses to run, such as `["agreement", "regressions"]`, together with those that they
        need. By default, all that the command runs.
    family
        The model of the scale for the regressions' default tests: `"gaussian"`, `"binary"`,
        `"ordinal"` or `"bounded"`. The default, `"auto"`, chooses it from the ratings.
    terms
        Terms that you planned to test, such as `["age", "age:topic"]`. They are fitted together as
        the model `planned`, with no selection.
    audit
        Whether to add the slow checks. A dict of their settings turns them on too.
    seed
        Seeds every random choice.
    **options
        Sections of a study's config, such as `analysis={"resamples": 500}`. If `study` is a table,
        the options of `read_study` too.

    Returns
    -------
    Results
        The tables by name, with `findings`, `figure` and `save`.

    Raises
    ------
    InputError
        If the study, an option or the name of an analysis cannot be used.

    Examples
    --------
    >>> import pandas as pd
    >>> harms = {"ann": [1, 2, 5, 4], "bo": [1, 3, 5, 5], "cy": [2, 2, 4, 5]}
    >>> frame = pd.DataFrame(harms).rename_axis("prompt")
    >>> results = analyze(frame, item="prompt", scale=(1, 5), only=["agreement"])
    >>> round(float(results["agreement"].at[0, "value"]), 2)
    0.87
    """
    sections = {key: options.pop(key) for key in RatedStudy.model_fields if key in options}
    if isinstance(audit, Mapping):
        sections["audit"] = audit
    given = {key: each for key, each in [("family", family), ("terms", terms)] if each is not None}
    if given:
        sections["regressions"] = {**(sections.get("regressions") or {}), **given}
    settings, config = parse_options(RatedStudy, sections), parse_options(Config, {"seed": seed})
    also = ["audit"] if audit or "audit" in sections else []
    steps = choose_steps(settings, None if only is None else as_list(only), also)
    if not isinstance(study, Study):
        study = read_study(study, **options)
    elif options:
        raise InputError(
            f"The study is read already, so it takes no {listing(options)}. Settings of the "
            "analyses go in their sections, as in analysis={'resamples': 500}."
        )
    check_settings(study, settings.regressions)
    return Results(Workspace(settings, config, files_of(study)), steps, "analyze")


def risk(scores: Source, *, seed: int = 0, simulated: bool = False, **options: Any) -> Results:
    """Give each model's risk profile by SHARP's method, as `harmspectrum risk` does.

    Parameters
    ----------
    scores
        A DataFrame or a file with a row for each score, or the folder of a risk study.
    seed
        Seeds the resampling.
    simulated
        Whether to label every result as simulated.
    **options
        The command's options. A table needs `model`, `item`, `score` and `scale`, and may have
        `judge`, `dimension` and `answer`. The method has `level`, `temperature`, `floor`,
        `min_judges` and `resamples`.

    Returns
    -------
    Results
        `profiles`, `risk_pairs` and the other tables, with `findings`, `figure` and `save`.

    Raises
    ------
    InputError
        If the scores or an option cannot be used.

    Examples
    --------
    >>> import pandas as pd
    >>> frame = pd.DataFrame({"llm": list("aabb"), "prompt": [1, 2, 1, 2], "harm": [0, 1, 2, 3]})
    >>> results = risk(frame, model="llm", item="prompt", score="harm", scale=(0, 5))
    >>> results["profiles"].set_index("model")["mean_any_harm"].to_dict()
    {'a': 0.1, 'b': 0.5}
    """
    method = {key: options.pop(key) for key in RiskAnalysis.model_fields if key in options}
    analysis, config = parse_options(RiskAnalysis, method), parse_options(Config, {"seed": seed})
    if is_folder(scores):
        stored = read_folder(scores, options, ["risk_judgements"], ["risk_answers", "risk_planted"])
        # The judgements are there, so the study needs no origin for them.
        settings = RiskStudy.model_construct(source="risk", analysis=analysis)
    else:
        table = parse_options(ScoreTable, with_files({**options, "file": scores}, "score"))
        stored, settings = {}, RiskStudy(source="risk", table=table, analysis=analysis)
    workspace = Workspace(settings, config, stored.values(), simulated=simulated)
    return Results(workspace, source_steps(settings), "risk")
