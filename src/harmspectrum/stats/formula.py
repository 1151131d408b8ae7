"""Models in lme4's notation. formulaic reads the terms, and evaluates any expressions."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from harmspectrum.errors import InputError
from harmspectrum.stats.columns import require_columns

EXAMPLE = "'harm ~ age * topic + (1 + level | rater) + (1 | item)'"
AS_CATEGORIES = re.compile(r"(?:C|factor|as\.factor)\(`?([^`(),]+)`?\)")


@dataclass
class Formula:
    """A formula as the arguments of `build_design`, and the columns that it adds to a frame."""

    response: str = ""
    fixed: list[str] = field(default_factory=list)
    slopes: dict[str, list[str]] = field(default_factory=dict)  # for every group
    # Each expression's formulaic spec, which remembers such things as the mean in `scale(x)`.
    expressions: dict[str, Any] = field(default_factory=dict)
    pairings: dict[str, list[str]] = field(default_factory=dict)  # for groups such as `a:b`
    # The expressions, such as `x - x.mean()`, whose value in a row depends on the other rows.
    unrepeatable: list[str] = field(default_factory=list)

    def extend(self, frame: pd.DataFrame, with_response: bool = True) -> pd.DataFrame:
        """Return the frame with a column for each expression, and for each group of pairs."""
        added = {
            text: self._evaluate(text, frame)
            for text in self.expressions
            if with_response or text != self.response
        }
        if with_response:
            self.unrepeatable = [
                text for text in added if self._depends_on_rows(text, frame, added[text])
            ]
        elif unrepeatable := [text for text in self.unrepeatable if text in added]:
            raise InputError(
                f"{unrepeatable[0]!r} would be computed afresh from the new rows, and the "
                "prediction would be wrong. Fit with center(x) or scale(x), or a column of it."
            )
        frame = frame.assign(**added)
        for name, parts in self.pairings.items():
            require_columns(frame, parts)
            # A whole number has the same name whether or not a missing value made it a float.
            first, *rest = (frame[part].convert_dtypes().astype("str") for part in parts)
            frame[name] = first.str.cat([each.to_numpy() for each in rest], sep=":").to_numpy()
        return frame

    def _depends_on_rows(self, text: str, frame: pd.DataFrame, values: Any) -> bool:
        """Say whether the rows with the lowest and the highest value get others when alone."""
        if isinstance(values, pd.Categorical) or np.isnan(values).all():
            return False
        rows = [np.nanargmin(values), np.nanargmax(values)]
        alone = [self._evaluate(text, frame.iloc[[row]])[0] for row in rows]
        return not np.allclose(alone, values[rows])

    def _evaluate(self, text: str, frame: pd.DataFrame) -> Any:
        from formulaic import ModelSpec

        if match := AS_CATEGORIES.fullmatch(text):
            require_columns(frame, [match[1]])
            return pd.Categorical(frame[match[1]])
        spec = self.expressions[text] or ModelSpec(f"0 + {{{text}}}", na_action="ignore")
        # One missing value would make every row of `scale(x)` missing, so such rows are set aside.
        named = {quoted or word for quoted, word in re.findall(r"`([^`]*)`|(\w+)", text)}
        complete = frame.loc[:, frame.columns.isin(named)].notna().all(axis=1).to_numpy()
        try:
            with np.errstate(all="ignore"):
                matrix = spec.get_model_matrix(frame[complete].reset_index(drop=True))
            values = np.full((len(frame), matrix.shape[1]), np.nan)
            values[complete] = matrix.to_numpy(float)
        except Exception as error:  # the expression is the user's own code
            raise InputError(f"Cannot compute {text!r} in the formula: {_gist(error)}") from None
        if values.shape[1] != 1:
            raise InputError(
                f"{text!r} in the formula gives {values.shape[1]} columns, not one. Add its "
                "values to the frame, and name those columns."
            )
        self.expressions[text] = matrix.model_spec
        return values[:, 0]

    def _terms(self, text: str) -> list[list[str]]:
        """List the variables of each term but the intercept, and note the expressions."""
        import formulaic

        terms = [term.factors for term in formulaic.Formula(text or "1")]
        kinds = [[each.eval_method.value for each in term] for term in terms]
        if kinds[:1] != [["literal"]] or any("literal" in each for each in kinds[1:]):
            raise InputError(
                f"An intercept is always fitted, so {text.strip()!r} cannot leave it out or hold "
                "other numbers. Remove the 0 or the -1."
            )
        for term in terms:
            self.expressions |= {f.expr: None for f in term if f.eval_method.value == "python"}
        return [[each.expr for each in term] for term in terms[1:]]

    def _add_random(self, left: str, right: str) -> None:
        slopes = self._terms(left)
        if any(len(slope) > 1 for slope in slopes):
            raise InputError(f"A slope in {left.strip()!r} is a product. Write it as I(a * b).")
        if not (groups := self._terms(right)):
            raise InputError(f"A '|' in the formula has no group after it. Write it as {EXAMPLE}.")
        for parts in groups:
            group = ":".join(parts)
            if group in self.slopes:
                raise InputError(
                    f"The formula has two random terms for {group!r}. Join them, as in "
                    f"(1 + x | {group})."
                )
            self.slopes[group] = [slope[0] for slope in slopes]
            if len(parts) > 1:
                self.pairings[group] = parts


def parse_formula(text: str) -> Formula:
    """Read a formula such as `harm ~ age * topic + (1 + level | rater) + (1 | item)`."""
    # formulaic takes longer to import than a fit takes, so only formulas pay for it.
    from formulaic.errors import FormulaicError

    if not isinstance(text, str):
        raise InputError(f"`formula` takes text, such as {EXAMPLE}.")
    # In R `^` is a power everywhere. In an expression Python would take it for exclusive or.
    text = re.sub(r"(`[^`]*`)|\^", lambda match: match[1] or "**", text)
    formula = Formula()
    try:
        left, right, random = _split(text)
        response = formula._terms(left)
        formula.fixed = [":".join(term) for term in formula._terms(right)]
        for sides in random:
            formula._add_random(*sides)
    except (FormulaicError, SyntaxError) as error:
        raise InputError(
            f"Cannot read the formula {text!r}: {_gist(error)} Write it as {EXAMPLE}, with any "
            "arithmetic within I( )."
        ) from None
    if len(response) != 1 or len(response[0]) != 1:
        raise InputError(f"The formula needs one response before its '~', as in {EXAMPLE}.")
    formula.response = response[0][0]
    return formula


def _split(text: str) -> tuple[str, str, list[tuple[str, str]]]:
    """Return the response, the fixed part and both sides of each `( | )`, which formulaic lacks."""
    # Quoted names are blanked, so that any character may occur in them.
    plain = re.sub(r"`[^`]*`", lambda match: "_" * len(match[0]), text)
    if plain.count("~") != 1:
        raise SyntaxError("It needs one '~'.")
    if "||" in plain:
        raise SyntaxError("Slopes are always correlated with their intercept, so '||' must be '|'.")
    inside = r"((?:[^()|]|\((?:[^()]|\([^()]*\))*\))*)"  # with up to two depths of brackets
    tilde = plain.index("~")
    fixed, random, done = "", [], tilde + 1
    for match in re.finditer(rf"[~+]\s*(\({inside}\|{inside}\))(?=\s*(?:[+-]|$))", plain):
        random.append((text[slice(*match.span(2))], text[slice(*match.span(3))]))
        fixed += text[done : max(match.start(), tilde + 1)]
        done = match.end()
    fixed += text[done:]
    if "|" in re.sub(r"`[^`]*`|\w\([^()]*\)", "", fixed):
        raise SyntaxError("Each random term needs brackets of its own, and a '+' before it.")
    return text[:tilde].strip(), fixed.strip(), random


def _gist(error: Exception) -> str:
    return str(error).split("\n")[0].rstrip(".") + "."
