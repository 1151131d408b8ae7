"""Removing the results that hold answers which have since been taken back.

Snakemake remakes only what a run asks for, and only until a job fails. Every other result would go
on holding those answers.
"""

from pathlib import Path

from harmspectrum import catalogue
from harmspectrum.analyses.groups.steps import ANALYSIS as GROUPS
from harmspectrum.analyses.study_settings import RatedStudy
from harmspectrum.config.root import PEOPLE, Config
from harmspectrum.errors import InputError
from harmspectrum.home import RESULTS
from harmspectrum.pipeline.manifest import write_manifest
from harmspectrum.pipeline.paths import REPORT
from harmspectrum.pipeline.surveys import answers_of
from harmspectrum.ratings.survey.revision import answer_counts
from harmspectrum.ratings.survey.settings import Survey


def remove_withdrawn(config: Config) -> list[str]:
    """Remove all results of each survey that has lost answers, and return what to tell the user.

    Studies that are not enabled are checked too. Files of the user's own are left alone.
    """
    lines = []
    studies = {name: each for name, each in config.studies.items() if isinstance(each, RatedStudy)}
    for name, study in studies.items():
        people = name + PEOPLE
        made = [*filter(Path.exists, catalogue.every_path(RESULTS / people))]
        if not made:
            continue
        answers, quality = (
            answers_of(name, study.survey),
            catalogue.table_path(RESULTS / people, "quality"),
        )
        try:
            if not _may_hold_withdrawn(quality, answers, study.survey):
                continue
        except (InputError, OSError):
            # The results may be the only copy of the ratings that is left.
            lines.append(
                f"The results of {people!r} are from earlier answers and may hold some that were "
                f"withdrawn since: {answers} is missing or cannot be read."
            )
            continue
        comparisons = [
            path
            for other in studies
            if studies[other].pluralism.people == people
            for path in catalogue.paths(RESULTS / other, steps=GROUPS.steps)
        ]
        for path in [REPORT, *comparisons, *made]:
            path.unlink(missing_ok=True)
        write_manifest(RESULTS)
        lines.append(
            f"The earlier results of {people!r} and the earlier report were removed, as answers in "
            "them may have been withdrawn. A run without a target makes any that are missing."
        )
    return lines


def _may_hold_withdrawn(quality: Path, answers: Path, survey: Survey) -> bool:
    """Compare the answers with `quality`, the table that says whose answers the results hold."""
    # Imported here, since Snakemake imports this module at its start.
    from harmspectrum.tables import parquet

    # Our database can be asked who has left. In a platform's file, any change may be a withdrawal.
    ours = survey.platform == "harmspectrum"
    still_there = answer_counts(answers) if ours else {}
    exports = {"export": None if ours else answers, "demographics": survey.prolific.demographics}
    checksums = {name: parquet.checksum(path) for name, path in exports.items() if path}
    try:
        read_from, people = parquet.read_provenance(quality), parquet.read(quality)
    except InputError:
        # A job that failed has deleted it, and left the results that were made from it.
        return True
    if not checksums.items() <= read_from.get("inputs", {}).items():
        return True
    given = people["n_answers"] + people["n_checks"]
    return ours and bool((given > people["rater_id"].map(still_there).fillna(0)).any())
