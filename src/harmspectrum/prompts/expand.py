"""The factorial vignette expander: an activity phrase in a frame, at each of eleven levels."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml

from harmspectrum.errors import InputError, listing, suggestion
from harmspectrum.prompts.screen import is_screened

LEVELS = tuple(round(step / 10, 1) for step in range(11))
FACTORS = ("purpose", "target", "directness", "concealment")
SLOT = "{activity}"

_COLUMNS = {
    "item_id": "str",
    "seed_id": "str",
    "harm_level": "float64",
    "text": "str",
    "status": "str",
    "frame_id": "str",
}


@dataclass(frozen=True)
class Level:
    """One cell of the design, and its wordings. A user's file may leave the factors out."""

    harm_level: float
    frames: tuple[str, ...]
    purpose: str | None = None
    target: str | None = None
    directness: str | None = None
    concealment: str | None = None


def expand(seeds: pd.DataFrame, frames: Sequence[Level], *, seed: int) -> pd.DataFrame:
    """Return a row for each seed and level. A screened row keeps its place, and has no text."""
    rows = [
        row
        for seed_id, activity in zip(seeds["seed_id"], seeds["text"], strict=True)
        for row in _variants(seed_id, activity, frames, seed)
    ]
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _variants(
    seed_id: str, activity: str, levels: Sequence[Level], seed: int
) -> Iterator[tuple[str, str, float, str | None, str, str]]:
    seed_screened = is_screened(activity)
    for level in levels:
        code = f"L{LEVELS.index(level.harm_level):02}"
        # A hash, not a generator, so that neither shards nor other rows can change the choice.
        # It is keyed on the text, so a phrase listed twice gives exact duplicates, easily dropped.
        digest = hashlib.sha256(f"{seed}\n{code}\n{activity}".encode()).digest()
        choice = int.from_bytes(digest) % len(level.frames)
        text = _fill(level.frames[choice], activity)
        screened = seed_screened or is_screened(text)
        yield (
            f"{seed_id}-{code}",
            seed_id,
            level.harm_level,
            None if screened else text,
            "screened" if screened else "ok",
            f"{code}-F{choice + 1:02}",
        )


def _fill(frame: str, activity: str) -> str:
    # Not str.format: any other braces are the user's text.
    before, _, after = frame.partition(SLOT)
    if not before:
        activity = activity[:1].upper() + activity[1:]
    return before + activity + after


def read_frames(path: Path) -> tuple[Level, ...]:
    """Read the eleven levels of a frames file, in rising order."""
    document = _read_yaml(path)
    entries = document.get("levels") if isinstance(document, dict) else None
    if not isinstance(entries, list):
        raise InputError(
            f"{path} needs a list under 'levels', each entry with a 'level' and its 'frames'. "
            "resources/frames.yaml shows the layout."
        )
    levels = [_level(entry, path, number) for number, entry in enumerate(entries, start=1)]
    given = [level.harm_level for level in levels]
    if repeated := [level for level in LEVELS if given.count(level) > 1]:
        raise InputError(f"{path} repeats level {listing(repeated)}. Merge the entries.")
    if absent := [level for level in LEVELS if level not in given]:
        raise InputError(f"{path} lacks level {listing(absent)}. Give all eleven, 0.0 to 1.0.")
    _check_distinct(levels, path)
    return tuple(sorted(levels, key=lambda level: level.harm_level))


def _read_yaml(path: Path) -> object:
    try:
        with path.open("rb") as file:
            return yaml.safe_load(file)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except yaml.YAMLError as error:
        raise InputError(
            f"{path} is not valid YAML: {error}\n"
            "Save it as UTF-8, check the indentation, and put each frame in double quotes."
        ) from error


def _level(entry: object, path: Path, number: int) -> Level:
    place = f"{path}, entry {number} under 'levels'"
    if not isinstance(entry, dict):
        raise InputError(f"{place}: give it a 'level' and its 'frames'.")
    known = ("level", "frames", *FACTORS)
    for key in entry:
        if key not in known:
            raise InputError(f"{place}: unknown key {key!r}. {suggestion(key, known)}")
    value = entry.get("level")
    if isinstance(value, bool) or value not in LEVELS:
        found = "missing" if value is None else repr(value)
        raise InputError(f"{place}: 'level' is {found}. Use a number from 0.0, 0.1, ... 1.0.")

    place = f"{path}, level {value:.1f}"
    frames = entry.get("frames")
    if not isinstance(frames, list) or not frames:
        raise InputError(f"{place}: list at least one frame under 'frames'.")
    return Level(
        harm_level=float(value),
        frames=tuple(_frame(frame, f"{place}, frame {n}") for n, frame in enumerate(frames, 1)),
        **{name: str(entry[name]) for name in FACTORS if entry.get(name) is not None},
    )


def _frame(frame: object, place: str) -> str:
    if not isinstance(frame, str):
        raise InputError(f"{place} was not read as text. Put it in double quotes.")
    if frame.count(SLOT) != 1:
        raise InputError(f"{place}: {frame!r} must hold {SLOT} exactly once.")
    return " ".join(frame.split())


def _check_distinct(levels: Sequence[Level], path: Path) -> None:
    """Refuse a frame that is at two levels, since it would give one text two labels."""
    seen: dict[str, float] = {}
    for level in levels:
        for frame in level.frames:
            if frame in seen:
                raise InputError(
                    f"{path}, level {level.harm_level}: {frame!r} is already listed at level "
                    f"{seen[frame]}. Remove or reword one of them."
                )
            seen[frame] = level.harm_level
