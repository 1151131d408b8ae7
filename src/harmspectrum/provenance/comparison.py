"""Two runs side by side: the first difference, its cause, and what follows from it."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from harmspectrum.errors import InputError, counted
from harmspectrum.provenance.runs import Run, kind_of, open_run, study_of
from harmspectrum.provenance.simulation import simulation_warning
from harmspectrum.provenance.stages import Stage, changed_versions, differing_stages
from harmspectrum.provenance.terminal import prose


def compare(first: Path, second: Path) -> tuple[bool, list[str]]:
    """Return whether two runs are the same, and the lines that say how they differ."""
    a, b = open_run(first), open_run(second)
    if not (shared := [name for name in a.files if name in b.files]):
        raise InputError(
            f"{first} and {second} have no table in common. Give two results folders that share "
            "a study, or two studies' own folders."
        )
    stages = differing_stages(a, b)
    rest = _unpaired(a, b) + _altered(a, b)
    lines = [f"A: {first}", f"B: {second}", "", *prose(_verdict(len(shared), stages), indent=0)]
    if stages:
        lines += _describe_stages(stages)
    else:
        pairs = (changed_versions(a.files[name], b.files[name]) or [] for name in shared)
        if versions := sorted({version for each in pairs for version in each}):
            lines += prose(f"They were made with other versions: {'; '.join(versions)}.")
    simulated = [
        name
        for stage in stages
        for name, found in stage.files.items()
        if found and any(run.files[name].provenance.get("simulated") for run in (a, b))
    ]
    if simulated:
        studies = ", ".join(sorted(set(map(study_of, simulated))))
        rest += [
            "",
            simulation_warning(map(kind_of, simulated)),
            *prose(studies and f"That holds for: {studies}"),
        ]
    return not (stages or rest), lines + rest


def _verdict(shared: int, stages: list[Stage]) -> str:
    changes = [found for stage in stages for found in stage.files.values()]
    if not changes:
        return f"The same: {counted(shared, 'file')} in both, byte for byte."
    in_data = sum(map(bool, changes))
    return (
        f"{'Different data' if in_data else 'Same data, different provenance'}. Of "
        f"{counted(shared, 'file')} in both: {in_data:,} with different data, "
        f"{len(changes) - in_data:,} with the same data and different provenance, "
        f"{shared - len(changes):,} identical."
    )


def _describe_stages(stages: list[Stage]) -> list[str]:
    first, *later = stages
    lines = ["", f"First difference: {first.name}", *_describe_causes(first)]
    in_data = [stage for stage in later if not stage.same_data]
    # New data from inputs whose data are the same need a cause of their own.
    for place, stage in enumerate(stage for stage in in_data if not stage.after):
        leads = first.same_data and place == 0
        title = "First difference in the data" if leads else "A separate difference"
        lines += ["", f"{title}: {stage.name}", *_describe_causes(stage)]
    if following := [stage for stage in in_data if stage.after]:
        lines += ["", "What follows"]
    for stage in following:
        lines += prose(f"{stage.name}, after {', '.join(map(kind_of, stage.after[:4]))}")
        lines += prose(*(f"Also: {cause}" for cause in stage.causes), indent=4) + _files(stage, 4)
    by_cause: dict[str, list[str]] = {}
    for stage in later:
        if stage.same_data:
            for cause in stage.causes or [
                "Only an input's checksum or the file's encoding differs."
            ]:
                by_cause.setdefault(cause, []).append(stage.name)
    if by_cause:
        lines += ["", "Same data, different provenance"]
    return lines + prose(*(f"{cause} At {', '.join(at)}." for cause, at in by_cause.items()))


def _describe_causes(stage: Stage) -> list[str]:
    causes = list(stage.causes)
    if stage.versions:
        causes.append(f"Versions differ: {'; '.join(stage.versions)}.")
    if not causes:
        causes = [_possible_causes(stage)]
    return prose(*(f"Cause: {cause}" for cause in causes)) + _files(stage, 2)


def _possible_causes(stage: Stage) -> str:
    if _is_figures(stage):
        found = "Their tables hold the same data, which leaves the drawing code, a label or a font."
    else:
        found = (
            "The settings, the code and the inputs' data are the same. That leaves a model's "
            "replies, another kind of processor, or an edit to the file."
        )
    versions = "are the same" if stage.versions is not None else "are unknown without two manifests"
    return f"None on record. {found} The libraries' versions {versions}."


def _is_figures(stage: Stage) -> bool:
    return all(name.endswith(".png") for name in stage.files)


def _files(stage: Stage, indent: int) -> list[str]:
    if _is_figures(stage):
        return prose(*_by_folder(stage.files), indent=indent)
    lines = [f"{name}: {' '.join(found)}" for name, found in stage.files.items() if found]
    same = _by_folder(name for name, found in stage.files.items() if not found)
    return prose(*lines, *(f"Same data, different provenance: {f}" for f in same), indent=indent)


def _unpaired(a: Run, b: Run) -> list[str]:
    lines = []
    for side, own, other in [("A", a, b), ("B", b, a)]:
        if names := [name for name in own.files if name not in other.files]:
            lines += ["", f"Only in {side}", *prose(*_by_folder(names))]
    return lines


def _altered(a: Run, b: Run) -> list[str]:
    lines = []
    for side, run in [("A", a), ("B", b)]:
        if names := [name for name in run.recorded if run.altered(name)]:
            title = f"Altered or removed in {side} after its manifest was written"
            lines += ["", title, *prose(*_by_folder(names))]
    return lines


def _by_folder(names: Iterable[str]) -> list[str]:
    """Return a line for each folder, such as `build/seeds.parquet, variants.parquet`."""
    folders: dict[PurePosixPath, list[str]] = {}
    for path in map(PurePosixPath, names):
        listed = folders.setdefault(path.parent, [])
        listed.append(path.name if listed else str(path))
    return [", ".join(listed) for listed in folders.values()]
