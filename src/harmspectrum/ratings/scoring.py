"""Raters' traits, from their answers to the questionnaire."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.stats.factors import fit_loadings
from harmspectrum.tables.names import column_key
from harmspectrum.tables.notes import Notes, require
from harmspectrum.tables.userfile import UNNAMED, numbers, read_table

SCORING, FACTORS = "questionnaire", "factors"
# Lenient, so as to admit the paper's 100 people for 21 subscales.
LEAST_PEOPLE, PEOPLE_PER_SUBSCALE = 20, 3
STANDARDISED = (
    "The mean of its statements, reversed where marked, if at least half were answered; "
    "standardised over the included raters"
)


@dataclass(frozen=True)
class Scores:
    # By rater. `codings` says what each column means.
    traits: pd.DataFrame
    codings: dict[str, str]
    subscales: pd.DataFrame
    loadings: pd.DataFrame


def score(
    profile: pd.DataFrame,
    raters: pd.Index,
    questionnaire: Questionnaire,
    factors: int,
    loadings_file: Path | None,
    notes: Notes,
) -> Scores:
    answers = _by_rater(profile, raters, questionnaire, notes)
    background, codings = demographics(answers, questionnaire)
    means = subscale_means(answers, questionnaire)
    z = standardised(means)
    loadings = pd.DataFrame()
    if loadings_file:
        loadings = read_loadings(loadings_file, list(z))
    elif factors:
        with notes.attempt(FACTORS):
            loadings = _fitted(z, factors)
    if clash := sorted({*loadings} & {*background, *z}):
        raise InputError(f"{clash[0]!r} names both a factor and a question. Rename one of them.")
    rest = z.drop(columns=loadings.index)
    if len(loadings) and len(rest.columns):
        notes.add(FACTORS, f"These subscales are in no factor, and stay traits: {listing(rest)}.")
    reduced = factor_scores(z, loadings)
    if lacking := reduced.isna().any(axis=1).sum():
        notes.add(FACTORS, f"Raters who lack a subscale, and so a factor score: {lacking:,}.")
    source = "given" if loadings_file else "fitted (principal axes, varimax)"
    codings |= dict.fromkeys(rest, STANDARDISED)
    codings |= dict.fromkeys(reduced, f"The sum of standardised subscales times {source} loadings")
    subscales = _long(means, "rater_id", "subscale", "score")
    return Scores(
        traits=background.join([rest, reduced]),
        codings=codings,
        subscales=subscales.assign(z_score=_long(z, "rater_id", "subscale", "z")["z"]),
        loadings=_long(loadings, "subscale", "factor", "loading"),
    )


def demographics(
    answers: pd.DataFrame, questionnaire: Questionnaire
) -> tuple[pd.DataFrame, dict[str, str]]:
    columns, codings = {}, {}
    for question in questionnaire.demographics:
        given = _among(answers[question.id], list(question.options))
        if isinstance(question.options, dict):
            columns[question.id] = given.map(question.options).astype(float)
            codings[question.id] = "; ".join(
                f"{option} {'missing' if code is None else format(code, 'g')}"
                for option, code in question.options.items()
            )
        else:
            columns[question.id] = given
            codings[question.id] = f"Categories: {'; '.join(question.options)}"
    return pd.DataFrame(columns, answers.index), codings


def subscale_means(answers: pd.DataFrame, questionnaire: Questionnaire) -> pd.DataFrame:
    """In points from 1, and null unless at least half of the statements were answered."""
    statements: dict[str, list[pd.Series]] = {}
    spans: dict[str, int] = {}
    for scale in questionnaire.scales:
        span = len(scale.points) - 1
        for item in scale.items:
            steps = _among(answers[item.id], [str(at + 1) for at in range(span + 1)]).astype(float)
            steps = span + 1 - steps if item.reverse else steps - 1
            # A subscale that draws on scales of different lengths takes the range of its first.
            points = 1 + steps * spans.setdefault(item.subscale, span) / span
            statements.setdefault(item.subscale, []).append(points)
    tables = {name: pd.concat(each, axis=1) for name, each in statements.items()}
    return pd.DataFrame(
        {
            name: table.mean(axis=1).where(2 * table.count(axis=1) >= table.shape[1])
            for name, table in tables.items()
        },
        answers.index,
    )


def standardised(means: pd.DataFrame) -> pd.DataFrame:
    """By the sample's standard deviation. A subscale that does not vary is 0."""
    spread = means.std()
    return (means - means.mean()) / spread.where(spread > 1e-9, float("inf"))


def factor_scores(z: pd.DataFrame, loadings: pd.DataFrame) -> pd.DataFrame:
    """The sum of loading times z-score, and null where one that counts is missing."""
    used = {factor: loadings.loc[loadings[factor] != 0, factor] for factor in loadings}
    return pd.DataFrame({factor: z[each.index] @ each for factor, each in used.items()}, z.index)


def read_loadings(path: Path, subscales: list[str]) -> pd.DataFrame:
    """The first column names the subscales, and each further one is a factor."""
    table = read_table(path, [])
    first, *factors = table.columns
    known = {column_key(name): name for name in subscales}

    def subscale(label: str) -> str | None:
        key = column_key(label)
        return known.get(key) or known.get(key.removesuffix(" mean z scored"))

    if not factors or subscale(first) or any(name.startswith(UNNAMED) for name in factors):
        raise InputError(
            f"{path} needs the subscales in its first column, then a named column for each factor. "
            "Put the factors' names in the first row."
        )
    names: list[str] = []
    for row, cells in table.iterrows():
        if cells.hasnans:
            raise InputError(
                f"{path}, row {row} has an empty cell. Fill it in, with 0 for no loading."
            )
        if (name := subscale(cells[first])) is None:
            raise InputError(
                f"{path}, row {row}: the questionnaire has no subscale {cells[first]!r}. "
                f"{suggestion(cells[first], subscales) if subscales else 'It has none at all.'} "
                "Name the subscales alike in both files."
            )
        if name in names:
            raise InputError(f"{path}, row {row} repeats {name!r}. Delete one of its rows.")
        names.append(name)
    return pd.DataFrame({name: numbers(table[name], path) for name in factors}).set_axis(names)


def _fitted(z: pd.DataFrame, count: int) -> pd.DataFrame:
    complete = z.dropna(axis=1, how="all").dropna()
    varied = complete.loc[:, complete.std() > 1e-9]
    needed = max(LEAST_PEOPLE, PEOPLE_PER_SUBSCALE * complete.shape[1])
    try:
        require(complete.shape[1], "Nobody has a subscale score.")
        require(
            len(complete) >= needed,
            f"It takes {needed} people with every subscale, and there are {len(complete)}.",
        )
        loadings = fit_loadings(varied.to_numpy(), count)
    except InputError as reason:
        raise InputError(f"No factors were fitted, so subscales stay traits. {reason}") from None
    return pd.DataFrame(loadings, varied.columns, [f"Factor_{at + 1}" for at in range(count)])


def _by_rater(
    profile: pd.DataFrame, raters: pd.Index, questionnaire: Questionnaire, notes: Notes
) -> pd.DataFrame:
    asked = [each.id for _, block in questionnaire.blocks() for each in block]
    given = profile[profile["rater_id"].isin(raters)]
    if unknown := sorted({*given["question"]} - {*asked}):
        notes.add(SCORING, f"Left out, as the questionnaire no longer asks: {listing(unknown)}.")
    table = given.pivot(index="rater_id", columns="question", values="answer")
    return table.reindex(index=raters, columns=asked).astype("str")


def _among(answers: pd.Series, options: list[str]) -> pd.Series:
    if len(strange := answers[answers.notna() & ~answers.isin(options)]):
        raise InputError(
            f"Rater {strange.index[0]!r} answered {strange.iloc[0]!r} to {answers.name!r}, but the "
            f"questionnaire offers {listing(options)}. Restore the questionnaire that people saw."
        )
    return answers


def _long(table: pd.DataFrame, row: str, column: str, value: str) -> pd.DataFrame:
    cells = table.rename_axis(index=row, columns=None).reset_index().melt(row, None, column, value)
    typed = cells.dropna().astype({row: "str", column: "str", value: float})
    return typed.sort_values([row, column], ignore_index=True)
