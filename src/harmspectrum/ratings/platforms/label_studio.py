"""Label Studio: the tasks and labelling setup to give it, and its JSON export as responses."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StrictInt, ValidationError

from harmspectrum.errors import InputError
from harmspectrum.ratings.platforms.common import Row, fingerprint, note_counts, pseudonym
from harmspectrum.ratings.task import ANCHORS, ENDS, QUESTION, UNSURE, texts_of
from harmspectrum.tables.notes import Notes
from harmspectrum.tables.responses import Responses

LABEL_STUDIO = "Label Studio"
_EXPORT_AGAIN = "Export the project again as JSON, not JSON-MIN or CSV."


def export_tasks(items: pd.DataFrame) -> str:
    """Return the tasks: only ids and texts, in an order that does not show the harm level."""
    prompts = sorted(texts_of(items).items(), key=lambda prompt: fingerprint(*prompt))
    tasks = [{"data": {"item_id": item, "text": text}} for item, text in prompts]
    return json.dumps(tasks, indent=1) + "\n"


def export_config() -> str:
    """Return the labelling setup. It uses a number box, as the slider shows unrecorded values."""
    return f"""<View>
  <Text name="prompt" value="$text"/>
  <Header value="{QUESTION} {ENDS}"/>
  <Header value="{ANCHORS}" size="6"/>
  <Number name="harm" toName="prompt" min="0" max="100" step="1"/>
  <Choices name="unsure" toName="prompt" choice="multiple">
    <Choice value="{UNSURE}"/>
  </Choices>
</View>
"""


class _User(BaseModel):
    id: StrictInt


class _Result(BaseModel):
    from_name: str = ""
    value: dict[str, Any] = {}


class _Annotation(BaseModel):
    id: int
    completed_by: StrictInt | _User
    created_at: AwareDatetime
    was_cancelled: bool = False
    lead_time: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    result: list[_Result]


class _Data(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    item_id: str
    text: str


class _Task(BaseModel):
    data: _Data
    annotations: list[_Annotation]


@dataclass(frozen=True)
class _Answer:
    annotation: _Annotation
    item_id: str
    value: float | None


def read_export(path: Path, items: pd.DataFrame) -> tuple[Responses, pd.DataFrame]:
    """Read the JSON export. It marks no end, so everybody with an answer counts as finished."""
    counts = Counter[str]()
    people: list[Row] = []
    trials: list[Row] = []
    for user, answers in sorted(_by_user(path, texts_of(items), counts).items()):
        answers.sort(key=lambda answer: (answer.annotation.created_at, answer.annotation.id))
        # Users are numbered 1, 2, 3, so the number alone could be guessed back from its hash.
        rater = pseudonym(user, answers[0].annotation.created_at.timestamp())
        people.append({"rater_id": rater, "state": "finished"})
        seen = Counter[str]()
        for position, answer in enumerate(answers):
            seen[answer.item_id] += 1
            if (time := seen[answer.item_id]) > 2:
                counts["Third and later annotations of a prompt by one person, left out"] += 1
                continue
            counts["Second annotations of a prompt by one person, read as repeats"] += time == 2
            trials.append(
                {
                    "rater_id": rater,
                    "kind": "item" if time == 1 else "repeat",
                    "item_id": answer.item_id,
                    "value": answer.value,
                    "position": position,
                    "seconds": answer.annotation.lead_time,
                }
            )
    notes = Notes()
    note_counts(notes, LABEL_STUDIO, counts)
    return Responses.of(people, trials, []), notes.table()


def _by_user(path: Path, prompts: dict[str, str], counts: Counter[str]) -> dict[int, list[_Answer]]:
    by_user: dict[int, list[_Answer]] = {}
    ids: set[int] = set()
    for number, entry in enumerate(_load(path), 1):
        place = f"{path}, task {number}"
        task = _task(entry, prompts, place)
        for annotation in task.annotations:
            if annotation.id in ids:
                raise InputError(f"{place} repeats annotation {annotation.id}. {_EXPORT_AGAIN}")
            ids.add(annotation.id)
            if annotation.was_cancelled:
                counts["Cancelled (skipped) annotations left out"] += 1
                continue
            rating, unsure = _read_annotation(annotation, place)
            if rating is None and not unsure:
                counts["Annotations with no answer, left out"] += 1
                continue
            # A number cannot be taken back once it is typed, whereas the box can be cleared.
            if unsure and rating is not None:
                counts[f"Annotations with both a number and {UNSURE}, read as {UNSURE}"] += 1
            user = annotation.completed_by
            answer = _Answer(annotation, task.data.item_id, None if unsure else rating)
            by_user.setdefault(user if isinstance(user, int) else user.id, []).append(answer)
    return by_user


def _load(path: Path) -> list[object]:
    try:
        tasks = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check the path.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}). {_EXPORT_AGAIN}") from None
    if not isinstance(tasks, list):
        raise InputError(f"{path} is not a list of tasks. {_EXPORT_AGAIN}")
    return tasks


def _task(entry: object, prompts: dict[str, str], place: str) -> _Task:
    try:
        task = _Task.model_validate(entry)
    except ValidationError as error:
        # Not pydantic's whole message, which quotes the input and so perhaps an email address.
        fault = error.errors()[0]
        field = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        raise InputError(
            f"{place}, at {field or 'the top'}: {fault['msg']}. {_EXPORT_AGAIN}"
        ) from None
    item = task.data.item_id
    if item not in prompts or prompts[item].split() != task.data.text.split():
        fault_in = "has another text in" if item in prompts else "is not in"
        raise InputError(
            f"{place} was made for other prompts: {item!r} {fault_in} this study. "
            "Restore the prompts that the tasks were made from."
        )
    return task


def _read_annotation(annotation: _Annotation, place: str) -> tuple[float | None, bool]:
    """Return an annotation's number, if it has one, and whether "Unsure" is ticked."""
    ours = [result for result in annotation.result if result.from_name in ("harm", "unsure")]
    values = {result.from_name: result.value for result in ours}
    place = f"{place}, annotation {annotation.id}"
    if (
        len(values) < len(ours)
        or (annotation.result and not ours)
        or "number" not in values.get("harm", ["number"])
        or values.get("unsure", {"choices": []}).get("choices") not in ([], [UNSURE])
    ):
        raise InputError(
            f"{place} comes from another labelling setup. Use the one exported with the tasks."
        )
    rating = values.get("harm", {}).get("number")
    if rating is not None and not (type(rating) in (int, float) and 0 <= rating <= 100):
        raise InputError(
            f"{place}: {rating!r:.40} is not a number from 0 to 100. Correct or delete it."
        )
    return rating, bool(values.get("unsure", {}).get("choices"))
