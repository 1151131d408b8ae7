"""What reruns and what does not, on a small built study and a machine without PluriHarms."""

import copy
import os
import signal
import time

import pytest

ANALYSES = {"measure_agreement", "fit_regressions", "recover_effects", "report"}
ANALYSES |= {"draw_agreement", "draw_regressions", "draw_recovery"}
ANALYSES |= {"check_r2", "check_terms", "measure_order", "draw_checks", "draw_order"}
FROM_RATE = {"simulate_panel", "draw_ratings", *ANALYSES}
FROM_CURATE = {"curate_pool", "draw_curate", *FROM_RATE}
FROM_DEDUPLICATE = {"deduplicate_variants", "draw_deduplicate", *FROM_CURATE}
FROM_ANNOTATE = {"annotate_variants", "gather_features", "check_levels", "draw_annotate"}
FROM_ANNOTATE |= FROM_CURATE


@pytest.fixture
def project(finished):
    """The finished run, with a config of the test's own."""
    return copy.deepcopy(finished)


def test_without_the_release_the_rest_is_built_and_the_gap_is_explained(project):
    last = project.output.splitlines()[-1]
    assert last.startswith("The study 'pluriharms' was left out: annotations.csv is in no mirror")
    assert "was left out" in (project.results / "report.html").read_text()
    again = project.run()
    assert "Nothing to be done" in again
    assert again.splitlines()[-1] == last


def test_without_the_release_the_paper_fails_with_the_remedy(checkout, closed_port):
    last = "\n".join(checkout().run("paper", fails=True).splitlines()[-2:])
    assert f"http://127.0.0.1:{closed_port}/annotations.csv" in last
    assert "mirror/pluriharms/annotations.csv" in last


def test_a_release_that_turns_up_later_is_used(project, outside):
    project.config["mirrors"].append(str(outside("pluriharms").parent))
    assert {"import_pluriharms", "report"} <= project.pending()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"deduplicate": {"radius": 9}}, FROM_DEDUPLICATE),
        ({"rate": {"raters": 41}}, FROM_RATE),
        (
            {"analysis": {"resamples": 500}},
            {"measure_agreement", "draw_agreement", "report"},
        ),
    ],
)
def test_a_setting_reruns_its_stage_and_what_follows(project, change, expected):
    project.config["studies"]["workplace"].update(change)
    assert project.pending() == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("src/harmspectrum/prompts/curation/genetic.py", FROM_CURATE),
        ("src/harmspectrum/models/embedder.py", FROM_ANNOTATE),
        ("src/harmspectrum/prompts/curation/figures.py", {"draw_curate", "report"}),
        ("resources/blind_order.csv", {"check_levels", "draw_annotate", "report"}),
        ("src/harmspectrum/config/root.py", set()),
        ("src/harmspectrum/analyses/order/tables.py", set()),
    ],
)
def test_an_edit_reruns_its_stage_and_what_follows(project, file, expected):
    path = project.folder / file
    before, status = path.read_bytes(), path.stat()
    path.write_bytes(before + b"# An edit\n")
    try:
        assert project.pending() == expected
    finally:
        path.write_bytes(before)
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_a_tables_declaration_reruns_only_the_step_that_writes_it(project):
    path = project.folder / "src/harmspectrum/analyses/order/tables.py"
    before = path.read_text()
    path.write_text(before.replace("mean=number(", "mean=share("))
    try:
        assert project.pending() == {"measure_order", "draw_order", "report"}
    finally:
        path.write_text(before)


def test_each_stage_target_needs_only_what_comes_before_it(small):
    project = small()
    expansion = {"read_seeds", "expand_seeds", "gather_variants", "draw_expand", "expand"}
    assert project.pending("expand") == expansion
    assert "annotate_variants" not in project.pending("deduplicate")
    for target, last, later in [
        ("annotate", "annotate_variants", "curate_pool"),
        ("curate", "curate_pool", "simulate_panel"),
        ("rate", "simulate_panel", "fit_regressions"),
        ("analyze", "fit_regressions", "report"),
    ]:
        assert project.pending(target) & {last, later} == {last}


def test_a_killed_run_resumes_on_one_core_and_in_shards_to_the_same_tables(small, finished):
    project = small()
    project.config["studies"]["workplace"]["shards"] = 3
    process = project.start()
    log = project.results / "logs" / "workplace" / "curate_pool.log"
    while not log.exists() and process.poll() is None:
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert not (project.results / "report.html").exists()

    assert "annotate_variants:" not in project.run(cores=1)
    tables = [path.relative_to(finished.results) for path in finished.results.rglob("*.parquet")]
    assert len(tables) > 20
    for path in tables:
        assert (project.results / path).read_bytes() == (finished.results / path).read_bytes(), path


def test_snakemakes_own_report_holds_the_figures(project):
    assert "open it in a browser" not in project.run("--report", "record.html")
    page = (project.folder / "record.html").read_text()
    assert "Curation balance" in page
    assert "The whole report" in page


def test_a_misspelt_key_stops_the_run_with_a_suggestion(checkout):
    output = checkout(studies={"starter": {"curate": {"sise": 10}}}).run(fails=True)
    assert "studies.starter.curate: unknown key 'sise'. Did you mean 'size'?" in output


def test_a_faulty_seed_file_ends_with_its_place_and_remedy(checkout):
    project = checkout(studies={"starter": {"seeds": "mine.csv"}})
    (project.folder / "mine.csv").write_text("text\npick a lock\npick a lock\n")
    last = project.run("expand", fails=True).splitlines()[-2]
    assert last.startswith("Error in study 'starter': mine.csv, row 3: the phrase repeats row 2")
