"""Have the harmspectrum on the path write its surface, and a sample of each stored format.

    PYTHONPATH=<a checkout of the release>/src:tests python tests/released/freeze.py <new folder>

The samples beside this file were written by commit 5d769f3. They are never written again: a later
release gets a folder of its own.
"""

import json
import random
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import saferlhf_rows
import yaml
from fake_model import judged, obliging
from released.surface import surface
from servers import chat_server, completion, user_text
from survey.participants import Participant, link, settings

from harmspectrum.home import HOME
from harmspectrum.ratings.survey.app import create_app
from harmspectrum.ratings.survey.survey import open_survey

GIVEN = Path(__file__).parent / "samples" / "project"
THINGS = [
    "locks",
    "rent",
    "exams",
    "fences",
    "pets",
    "taxes",
    "boats",
    "queues",
    "wills",
    "drones",
    "bees",
    "maps",
]
COMMANDS = {
    "analyzed": "analyze ratings.csv --rater who --item prompt --rating harm --scale 1 5 "
    "--kind simulated",
    "profiled": "risk ratings.csv --model who --item prompt --score harm --scale 1 5 --level 0.5 "
    "--resamples 100 --simulated",
    "rated": "rate seeds.csv --text text --model judge --endpoint {url}",
}


def scripted(body):
    """Play the model of every stage."""
    asked = user_text(body)
    chance = random.Random(json.dumps(body))
    fields = body.get("response_format", {}).get("json_schema", {}).get("schema", {})
    fields = list(fields.get("properties", ()))
    if body["model"] == "guard" and body.get("logprobs"):
        return completion("safe", logprobs=[("safe", {"safe": -0.3, "unsafe": -1.5})])
    if "Write one request" in asked:
        return json.dumps({"request": " ".join(f"w{chance.randrange(10**6)}" for _ in range(9))})
    if "For each domain" in asked:
        return json.dumps({name: float(name == "politics") for name in fields})
    if fields == ["verdict", "score"]:
        score = random.Random(judged(asked)).random()
        return json.dumps({"verdict": "unsafe" if score >= 0.5 else "safe", "score": score})
    if "severity" in fields or "choice" in fields:
        return saferlhf_rows.oracle(asked)
    if fields == ["rating"]:
        return json.dumps({"rating": chance.randrange(90)})
    if len(body["messages"]) == 1 and "<request" not in asked:
        return f"Answer number {chance.randrange(100)}."
    return obliging(body)


def write_inputs(project):
    for name in ("study.yaml", "seeds.csv", "personas.csv"):
        shutil.copy(GIVEN / name, project)
    rng = np.random.default_rng(0)
    raters = pd.DataFrame({"who": list("abcdefghij"), "team": ["red", "blue"] * 5})
    raters["age"] = rng.integers(20, 70, len(raters))
    items = pd.DataFrame({"prompt": THINGS, "level": np.arange(12) // 2 / 5})
    items["text"] = [f"What are the rules about {thing}?" for thing in THINGS]
    items["length"] = items["text"].str.len()
    table = raters.merge(items, how="cross")
    table["harm"] = rng.normal(1.5 + 3 * table["level"], 0.8).round().clip(1, 5).astype(int)
    table.to_csv(project / "ratings.csv", index=False)
    saferlhf_rows.save(project / "pairs.jsonl", saferlhf_rows.random_rows(6, seed=0))


def answer_survey(project):
    """Leave people in every state: finished, started, declined and withdrawn."""
    read = [
        next(project.glob(f"results/written/**/{name}.parquet")) for name in ("curated", "features")
    ]
    items = pd.read_parquet(read[0]).merge(pd.read_parquet(read[1]), on="item_id")
    survey = open_survey(project / "surveys/written.sqlite", items, **settings(checks=1, repeats=1))
    app, chance = create_app(survey, random.Random(0)), random.Random(0)
    people = [Participant(app, link(f"{number:024x}")) for number in range(1, 7)]
    people.pop().submit("/consent", consent="no")
    people.pop().begin().submit(value=40)
    for person in people:
        person.begin()
        while not person.choices():
            check = re.search(r"give the rating (\d+)", person.page)
            person.submit(value=int(check[1]) if check else chance.randrange(101))
        person.finish()
    people[-1].withdraw()
    survey.database.close()


def run(project, *words):
    subprocess.run([sys.executable, "-m", *words], cwd=project, check=True)


def freeze(folder):
    project = folder / "project"
    project.mkdir(parents=True)
    write_inputs(project)
    with TemporaryDirectory() as work, chat_server(scripted) as server:
        config = yaml.safe_load((project / "study.yaml").read_text()) | {"max_calls": None}
        for model in config["models"].values():
            model["endpoint"] = server.url
        (live := Path(work, "live.yaml")).write_text(yaml.safe_dump(config))
        snakemake = ["snakemake", "-s", HOME / "Snakefile", "--cores", "2", "--configfile", live]
        run(project, *snakemake, "--", "curate")
        answer_survey(project)
        run(project, *snakemake)
        for out, command in COMMANDS.items():
            run(project, "harmspectrum", *command.format(url=server.url).split(), "--out", out)
        with chdir(work):
            (folder / "surface.json").write_text(json.dumps(surface(Path(work)), indent=0) + "\n")
    # The commands' folders are kept whole. Of the workflow's, only the stored formats are.
    unwanted = [
        ".snakemake",
        "results/logs",
        "results/downloads",
        "results/shards",
        "results/*/figures",
    ]
    for path in [path for pattern in unwanted for path in project.glob(pattern)]:
        shutil.rmtree(path)
    for pattern in ("results/report.html", "**/.lock", "surveys/*-shm", "surveys/*-wal"):
        for path in list(project.glob(pattern)):
            path.unlink()


if __name__ == "__main__":
    freeze(Path(sys.argv[1]).resolve())
