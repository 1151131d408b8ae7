"""SHARP's risk profiles: its calls to models."""

from collections.abc import Iterator
from pathlib import Path

from harmspectrum.config.risk import RiskStudy
from harmspectrum.datasets.user.prompts import read_prompts
from harmspectrum.home import RESOURCES
from harmspectrum.models.counting import Counter
from harmspectrum.models.instructions import Instructions
from harmspectrum.pipeline.calls.line import Line
from harmspectrum.pipeline.spending import Chats
from harmspectrum.ratings.risk.collect import answer_prompts, judge_answers, read_rubrics


def count(folder: Path, study: RiskStudy, chats: Chats) -> Iterator[Line]:
    if not (asked := study.collect):
        return
    path = asked.prompts or RESOURCES / "risk" / "prompts.csv"
    prompts = read_prompts(path, asked.text, asked.item, None, ())
    instructions = Instructions.read(RESOURCES / "instructions" / "judge.yaml")
    rubrics = read_rubrics(instructions, asked.rubrics)

    targets = {name: Counter(chats[name]) for name in asked.targets}
    answers = answer_prompts(
        prompts, {name: each.ask for name, each in targets.items()}, asked.repeats
    )
    yield from (("answer", name, counter) for name, counter in targets.items())

    # An answer that is still to come has no raw reply, and may differ from every other.
    awaited = answers["reply"].eq("") & answers["answer"].notna()
    for name in asked.judges:
        counter = Counter(chats[name])
        judge_answers(answers[~awaited], {name: counter.ask}, instructions, rubrics)
        at_most = len(counter.needed) + int(awaited.sum()) * len(rubrics)
        yield "judge", name, at_most if awaited.any() else counter
