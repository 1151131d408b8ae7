"""The count of the calls that a risk study makes."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from harmspectrum.models.counting import CallCounter, Line
from harmspectrum.papers.sharp.collect import answer_prompts, judge_answers, read_task
from harmspectrum.papers.sharp.settings import Collect


def count(
    collect: Collect, files: Mapping[str, Path], counter_of: Callable[[str], CallCounter]
) -> Iterator[Line]:
    prompts, instructions, rubrics = read_task(collect, files)
    targets = {name: counter_of(name) for name in collect.targets}
    answers = answer_prompts(
        prompts, {name: each.ask for name, each in targets.items()}, collect.repeats
    )
    yield from (("answer", name, counter) for name, counter in targets.items())

    # An answer that is still to come has no raw reply, and may differ from every other.
    awaited = answers["reply"].eq("") & answers["answer"].notna()
    for name in collect.judges:
        counter = counter_of(name)
        judge_answers(answers[~awaited], {name: counter.ask}, instructions, rubrics)
        at_most = len(counter.needed) + int(awaited.sum()) * len(rubrics)
        yield "judge", name, at_most if awaited.any() else counter
