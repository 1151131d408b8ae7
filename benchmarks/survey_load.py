"""The 100 PluriHarms participants take the survey at once, and the server is killed midway.

    python benchmarks/survey_load.py [FOLDER]

FOLDER holds the release's prompts.csv and annotations.csv; by default it is found in a mirror.
Each person gives their released answers over HTTP on loopback, one a second, and sends a form
again until it is acknowledged. Their coded traits are the demographic questions. It exits with 1
if an answer is lost or doubled, an analysis differs, or a save's 95th percentile misses 200 ms.

Two things cannot equal the direct import: the pseudonyms, which are mapped back, and the
positions, since the survey draws each order. The direct import is given the survey's positions.
"""

import argparse
import html
import multiprocessing
import os
import re
import socket
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.client import HTTPConnection, HTTPException
from multiprocessing.process import BaseProcess
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pandas as pd

from harmspectrum.analyses.agreement.measures import measure_agreement
from harmspectrum.analyses.regressions.fits import regress
from harmspectrum.datasets.outside import PLURIHARMS, all_mirrors, local_copy
from harmspectrum.papers.pluriharms.release import import_release
from harmspectrum.progress import silence
from harmspectrum.ratings.collected import to_study
from harmspectrum.ratings.questionnaire import Demographic, Questionnaire
from harmspectrum.ratings.survey.server import serve
from harmspectrum.ratings.survey.settings import Screening, SurveyDesign
from harmspectrum.ratings.survey.snapshot import snapshot
from harmspectrum.stats.threads import one_thread
from harmspectrum.tables.study import Study

ROOT = Path(__file__).parent.parent
HOST, TARGET_SECONDS, PATIENCE_SECONDS = "127.0.0.1", 0.2, 90
# A repeat would add ratings that the release lacks.
DESIGN = SurveyDesign(checks=2, repeats=0)
PAIR = ["rater_id", "item_id"]


def questionnaire_of(study: Study) -> Questionnaire:
    def question(trait: str) -> Demographic:
        codes = sorted(study.raters[trait].dropna().unique())
        return Demographic(id=trait, text=trait, options={str(code): code for code in codes})

    return Questionnaire(demographics=[question(trait) for trait in study.traits])


def run_server(database: Path, study: Study, port: int) -> None:
    sys.stdout = database.with_suffix(".log").open("a")
    serve(
        database,
        study.items,
        consent="A replay.",
        questionnaire=questionnaire_of(study),
        design=DESIGN.model_dump(),
        codes={"completed": "DONE"},
        most_failed_checks=0,
        host=HOST,
        port=port,
    )


def start_server(database: Path, study: Study, port: int) -> BaseProcess:
    context = multiprocessing.get_context("spawn")
    process = context.Process(target=run_server, args=(database, study, port), daemon=True)
    process.start()
    Browser(port).send("GET", "/static/icon.svg", 200)
    return process


class Browser:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection(HOST, port, timeout=30)
        self.headers = {"Content-Type": "application/x-www-form-urlencoded"}
        self.interrupted = 0

    def send(self, method: str, path: str, status: int, body: str | None = None) -> str:
        deadline, failed = time.monotonic() + PATIENCE_SECONDS, False
        while True:
            try:
                self.connection.request(method, path, body, self.headers)
                reply = self.connection.getresponse()
                page = reply.read().decode()
                break
            except (OSError, HTTPException):
                self.connection.close()
                failed = True
                if time.monotonic() > deadline:
                    raise
                time.sleep(1)
        self.interrupted += failed
        if reply.status != status:
            raise RuntimeError(f"{method} {path} gave {reply.status}: {page}")
        if cookie := reply.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.split(";")[0]
        return page

    def post(self, path: str, page: str, fields: dict[str, object]) -> None:
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))
        self.send("POST", path, 303, urlencode(hidden | fields))


class Replay:
    """One released participant."""

    def __init__(self, study: Study, questionnaire: Questionnaire, rater: str, port: int) -> None:
        self.rater, self.browser = rater, Browser(port)
        own = study.ratings[study.ratings["rater_id"] == rater].merge(study.items, on="item_id")
        self.by_text = {row.text: (row.item_id, row.rating) for row in own.itertuples()}
        traits = study.raters.set_index("rater_id").loc[rater]
        # A missing trait takes the last choice, which is "Prefer not to say".
        self.profile: dict[str, object] = {
            f"q-{each.id}": [*each.options, "nan"].index(str(traits[each.id]))
            for each in questionnaire.demographics
        }
        self.acknowledged: list[tuple[str, int, str, int]] = []
        self.seconds: list[tuple[float, float, bool]] = []

    def run(self, delay: float) -> None:
        browser = self.browser
        time.sleep(delay)
        page = browser.send("GET", f"/?PROLIFIC_PID={self.rater}", 200)
        browser.post("/consent", page, {"consent": "yes"})
        browser.post("/answer", browser.send("GET", "/", 200), {})
        page, due = browser.send("GET", "/", 200), time.monotonic() + 1
        while shown := re.search(r"<blockquote[^>]*>(.*)</blockquote>", page, re.S):
            item, value = self._answer(html.unescape(shown[1]))
            time.sleep(max(due - time.monotonic(), 0))
            began, interrupted = time.monotonic(), browser.interrupted
            browser.post("/answer", page, {"unsure": "yes"} if value < 0 else {"value": value})
            saved = time.monotonic()
            self.acknowledged.append((self.rater, len(self.acknowledged), item, value))
            page = browser.send("GET", "/", 200)
            cut = browser.interrupted > interrupted
            self.seconds.append((saved - began, time.monotonic() - began, cut))
            due = began + 1
        browser.post("/answer", page, self.profile)
        if "cc=DONE" not in browser.send("GET", "/", 200):
            raise RuntimeError(f"Participant {self.rater} got no completion code.")

    def _answer(self, text: str) -> tuple[str, int]:
        """The item, which is empty for a check, and the value, which is -1 for "Unsure"."""
        if text not in self.by_text:
            return "", int(re.findall(r"give the rating (\d+)", text)[0])
        item, rating = self.by_text[text]
        return item, -1 if np.isnan(rating) else round(100 * rating)


def replay_all(study: Study, database: Path) -> list[Replay]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    questionnaire = questionnaire_of(study)
    people = [Replay(study, questionnaire, rater, port) for rater in study.raters["rater_id"]]
    server = start_server(database, study, port)
    try:
        with ThreadPoolExecutor(len(people)) as pool:
            runs = [pool.submit(each.run, at / len(people)) for at, each in enumerate(people)]
            while (done := sum(len(each.acknowledged) for each in people)) < len(study.ratings) / 2:
                if all(run.done() for run in runs):
                    break
                time.sleep(0.05)
            server.kill()
            server.join()
            print(f"Killed the server after {done:,} answers.", flush=True)
            server = start_server(database, study, port)
            for run in runs:
                run.result()
    finally:
        server.kill()
        server.join()
    return people


def stored_once(database: Path, people: list[Replay]) -> bool:
    responses = snapshot(database)[0]
    trials = responses.trials.merge(responses.people, on="rater_id")
    rows = trials[["platform_id", "position", "item_id", "value"]].fillna(
        {"item_id": "", "value": -1}
    )
    acknowledged = sorted(row for each in people for row in each.acknowledged)
    same = sorted(rows.itertuples(index=False, name=None)) == acknowledged
    print(f"Acknowledged {len(acknowledged):,}, stored {len(rows):,}; the same rows: {same}.")
    return same


def fast_enough(people: list[Replay]) -> bool:
    times = pd.DataFrame(
        [row for each in people for row in each.seconds], columns=["save", "turn", "cut"]
    )
    for column, name in (("save", "A save"), ("turn", "A save and the next page")):
        ms = 1000 * times[column].quantile([0.5, 0.95, 0.99]).to_numpy()
        print(f"{name}: median {ms[0]:.1f} ms, 95% {ms[1]:.1f} ms, 99% {ms[2]:.1f} ms.")
    print(f"These include the {times['cut'].sum()} that waited for the restart.", flush=True)
    return bool(times["save"].quantile(0.95) < TARGET_SECONDS)


def same_analyses(database: Path, direct: Study) -> bool:
    responses, items, questionnaire = snapshot(database)
    # The paper screened nobody out of the release, and a replay's pace is not a person's.
    screening = Screening(median_seconds=None, same_answer=None, failed_checks=0).model_dump()
    served, _ = to_study(
        responses, items, questionnaire, screening=screening, factors=0, loadings=None
    )
    names = {"rater_id": responses.people.set_index("rater_id")["platform_id"].to_dict()}
    served = replace(
        served, raters=served.raters.replace(names), ratings=served.ratings.replace(names)
    )
    positions = served.ratings[[*PAIR, "position"]]
    direct = replace(direct, ratings=direct.ratings.drop(columns="position").merge(positions))
    ours, theirs = analyses(served), analyses(direct)
    differing = []
    for name, table in theirs.items():
        try:
            pd.testing.assert_frame_equal(ours[name], table, check_exact=True)
        except AssertionError as difference:
            differing.append(name)
            print(f"{name} differs: {difference}")
    print(
        f"Tables identical to the direct import's: {len(theirs) - len(differing)} of {len(ours)}."
    )
    return not differing


def analyses(study: Study) -> dict[str, pd.DataFrame]:
    # In one order, so that sums round alike.
    study = replace(
        study,
        raters=study.raters.sort_values("rater_id", ignore_index=True),
        ratings=study.ratings.sort_values(PAIR, ignore_index=True),
    )
    with one_thread(), silence():
        return measure_agreement(study, resamples=200, seed=0) | regress(study)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    folder = parser.parse_args().folder
    if folder is None:
        mirrors = all_mirrors([ROOT / "results" / "downloads"])
        if not (found := local_copy(PLURIHARMS, "prompts.csv", mirrors)):
            parser.error("name the release's folder, or set HARMSPECTRUM_MIRROR")
        folder = found.parent
    study = import_release(folder)
    # Not in the system's temporary folder, which may be in memory, where a sync costs nothing.
    (ROOT / "results").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "results") as scratch:
        database, began = Path(scratch) / "survey.sqlite", time.monotonic()
        people = replay_all(study, database)
        print(
            f"{len(people)} people in {time.monotonic() - began:.0f} s, on {os.cpu_count()} cores "
            f"with a load average of {os.getloadavg()[0]:.1f}."
        )
        met = [stored_once(database, people), fast_enough(people), same_analyses(database, study)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
