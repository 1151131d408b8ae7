"""The cells of users' tables: any value as tidy text, and text as numbers."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from harmspectrum.errors import InputError
from harmspectrum.tables.choices import meaning_of_commas
from harmspectrum.tables.names import PADDING

TEXT = pa.large_string()
# Whole numbers are written out in full while they fit in 64 bits, as they may be ids.
WHOLE_BELOW = 9e18
IF_CHOICES = "keep one number, or leave the cell empty"
IF_DECIMALS = "write the column with decimal points"

log = logging.getLogger(__name__)


def as_text(value: object) -> str:
    """Return a cell of any type as the text that a person would have typed."""
    if isinstance(value, str):
        return value
    if isinstance(value, float | Decimal):
        if value != value:
            return ""
        return str(int(value) if -WHOLE_BELOW < value < WHOLE_BELOW and value % 1 == 0 else value)
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def column_as_text(values: pa.Array) -> pa.Array:
    """Apply `as_text` to a whole column, using Arrow for the common types."""
    if pa.types.is_dictionary(values.type):
        return column_as_text(values.dictionary).take(values.indices)
    if values.type in (pa.float32(), pa.float64()):
        whole = pc.and_(pc.equal(pc.floor(values), values), pc.less(pc.abs(values), WHOLE_BELOW))
        digits = values.cast(pa.int64(), safe=False).cast(TEXT)
        return pc.if_else(pc.is_nan(values), None, pc.if_else(whole, digits, values.cast(TEXT)))
    if pa.types.is_integer(values.type) or values.type in (pa.string(), TEXT):
        return values.cast(TEXT)
    with suppress(pa.ArrowInvalid):
        # Older writers store text as bytes.
        if values.type in (pa.binary(), pa.large_binary()):
            return values.cast(TEXT)
    return pa.array(map(as_text, values.to_pylist()), TEXT)


def tidy(cells: Sequence[str] | pa.Array) -> pa.Array:
    """Strip the cells, make their spaces and line ends plain, and turn empty ones into nulls."""
    # Ids, traits and ratings repeat, so each distinct value is tidied once.
    encoded = pa.array(cells, TEXT).dictionary_encode()
    text = pc.utf8_normalize(pc.utf8_trim(encoded.dictionary, PADDING), "NFC")
    for odd, plain in (("[\xa0\u202f]", " "), ("\r\n?", "\n")):
        text = pc.replace_substring_regex(text, odd, plain)
    return pc.if_else(pc.equal(text, ""), None, text).take(encoded.indices)


def numbers(
    column: pd.Series,
    path: Path,
    *,
    decimal_comma: bool = False,
    if_choices: str = IF_CHOICES,
    if_decimals: str = IF_DECIMALS,
) -> pd.Series:
    """Convert a column from `read_table` to floats, with NaN where it is empty.

    One decimal mark holds for the whole column, so `0,5` settles what `1,234` means. Unless
    `decimal_comma` says so, `2,5` is no number where it could be two choices. `if_choices` and
    `if_decimals` are the remedies that an error then offers.
    """
    codes, distinct = pd.factorize(column)
    spellings = pd.Series(distinct, dtype="str").str.replace("\N{MINUS SIGN}", "-")
    point, comma = _read(spellings, ".", ","), _read(spellings, ",", ".")

    def first(among: pd.Series) -> str:
        code = int(among.argmax())
        return f"row {column.index[(codes == code).argmax()]}: {distinct[code]!r}"

    has_comma = spellings.str.contains(",")
    separator = column.attrs.get("separator")
    meaning = "numbers" if decimal_comma else meaning_of_commas(spellings, separator)
    if meaning != "numbers":
        place = f"{path}, {first(has_comma)} in column {column.name!r}"
        remedy = f"If it lists several choices, {if_choices}."
        if meaning == "probably numbers":
            log.warning("%s is read as a decimal number. %s", place, remedy)
        elif comma[has_comma].hasnans:
            raise InputError(
                f"{path}, {first(has_comma & comma.isna())} in column {column.name!r} is not a "
                f"decimal number. {remedy}"
            )
        else:
            raise InputError(
                f"{place} could be several choices or a decimal number. {remedy} "
                f"If it is a decimal number, {if_decimals}."
            )
    if (unread := point.isna() & comma.isna()).any():
        raise InputError(
            f"{path}, {first(unread)} in column {column.name!r} is not a finite number. "
            "Write a plain number, or leave the cell empty if there is none."
        )
    if point.hasnans and comma.hasnans:
        raise InputError(
            f"{path}, {first(point.isna())} and {first(comma.isna())} in column {column.name!r} "
            "mix decimal commas and decimal points. Use one of them throughout."
        )
    if not (decimal_comma or point.hasnans or comma.hasnans):
        # 1.234 is in doubt only where semicolons show a locale that groups thousands with points.
        marks = "[,.]" if separator == ";" else ","
        doubtful = (point != comma) & spellings.str.contains(marks)
        if doubtful.any():
            readings = sorted((point[doubtful].iloc[0], comma[doubtful].iloc[0]), key=abs)
            raise InputError(
                f"{path}, {first(doubtful)} in column {column.name!r} could mean "
                f"{' or '.join(map(as_text, readings))}. "
                "Remove the thousands separators if it is the larger, or add a 0 after the "
                f"decimals if it is the smaller. If it lists several choices, {if_choices}."
            )
    values = comma if point.hasnans or (decimal_comma and not comma.hasnans) else point
    # An empty cell has the code -1, which picks the NaN at the end.
    return pd.Series(np.append(values, np.nan)[codes], index=column.index, name=column.name)


def _read(spellings: pd.Series, decimal: str, thousands: str) -> pd.Series:
    """Convert with these decimal and thousands marks, giving NaN where a cell does not fit them."""
    group = f"[{thousands} '\N{RIGHT SINGLE QUOTATION MARK}]"
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+"
    number = f"[+-]?(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    plain = spellings[spellings.str.fullmatch(number)].str.replace(group, "", regex=True)
    # Arrow rounds correctly, where pandas' own parser can be off in the last digit.
    parsed = pa.array(plain.str.replace(decimal, ".")).cast(pa.float64())
    values = pd.Series(parsed.to_numpy(zero_copy_only=False), index=plain.index)
    return values[np.isfinite(values)].reindex(spellings.index)
