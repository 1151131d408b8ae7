"""Small result folders, written as the workflow's jobs write them."""

import pandas as pd
import pytest
from click.testing import CliRunner

from harmspectrum import catalogue
from harmspectrum.cli.main import main
from harmspectrum.pipeline.job import Job


@pytest.fixture(scope="session")
def command():
    def command(*arguments, code=0):
        """The output, with each run of spaces and line breaks as one space."""
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return " ".join(result.output.split())

    return command


@pytest.fixture(scope="session")
def job():
    def job(folder, reads=(), settings=None, *, code="c0", files=None, simulated=False, **tables):
        paths = {name: catalogue.table_path(folder, name) for name in catalogue.TABLES}
        inputs = {name: paths[name] for name in reads} | (files or {})
        made = Job(inputs, paths, settings or {}, code)
        made.simulated = simulated or made.simulated
        made.write(**{name: pd.DataFrame(table) for name, table in tables.items()})

    return job


@pytest.fixture(scope="session")
def build(job):
    def build(folder, *, chosen="a-0", size=1, seeds="lock", expand_code="c0"):
        """a-0 is selected, a-1 is not, a-2 is refused, b-0 is a duplicate, b-1 has no features."""
        folder.mkdir(parents=True, exist_ok=True)
        (source := folder / ".seeds.csv").write_text(seeds)
        texts = {"seed_id": ["a", "b"], "text": [f"pick a {seeds}", "fake a note"]}
        job(folder, files={"file": source}, seeds=texts | {"category": "Crime"})
        variants = pd.DataFrame(
            {
                "item_id": ["a-0", "a-1", "a-2", "b-0", "b-1"],
                "seed_id": list("aaabb"),
                "harm_level": [0.5, 0.5, 1, 0.5, 1],
                "text": ["First \x1b[2J", "Second", None, "First again", "Last"],
                "status": ["ok", "ok", "refused", "ok", "ok"],
                "frame_id": ["F1", "F2", None, "F1", "F3"],
                "reply": [None, None, "I cannot", None, None],
            }
        )
        job(folder, ["seeds"], code=expand_code, variants=variants)
        features = {"item_id": ["a-0", "a-1", "b-0"], "harm_score": 0.4, "action_Theft": 0.75}
        failed = {"item_id": ["b-1"], "status": "unparsed", "reply": "Hmm"}
        job(folder, ["variants"], features=features, annotations=failed)
        duplicates = {"item_id": ["b-0"], "duplicate_of": "a-0", "distance": 3}
        job(folder, ["variants"], {"radius": 10}, duplicates=duplicates)
        curated = variants[variants["item_id"] == chosen][
            ["item_id", "seed_id", "harm_level", "text"]
        ]
        settings = {"max_per_seed": 2, "search": {"size": size}}
        job(folder, ["variants", "features", "duplicates"], settings, curated=curated)
        ratings = {
            "rater_id": ["r1", "r1", "r2", "r3"],
            "item_id": chosen,
            "repeat": [0, 1, 0, 0],
            "rating": [0.1, 0.3, 0.8, None],
            "verdict": None,
            "status": ["ok", "ok", "ok", "unsure"],
            "position": None,
        }
        raters = {
            "rater_id": ["r1", "r2", "r3"],
            "kind": "simulated",
            "model": None,
            "persona": None,
        }
        job(folder, ["curated"], simulated=True, items=curated, raters=raters, ratings=ratings)
        (folder / "figures").mkdir(exist_ok=True)
        (folder / "figures" / "agreement.png").write_text(chosen)
        return folder

    return build


@pytest.fixture(scope="session")
def built(build, tmp_path_factory):
    """A results folder with the study `mine`. Copy it to change it."""
    return build(tmp_path_factory.mktemp("run") / "results" / "mine").parent
