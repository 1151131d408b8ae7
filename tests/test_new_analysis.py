"""The example in docs/development.md: an analysis is one folder and one line in the registry."""

import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

RATINGS = "who,item,harm\na,1,0\na,2,2\nb,1,3\nb,2,4\nc,1,4\n"
CONFIG = """
studies:
  mine: {source: table, ratings_file: r.csv, rater: who, item: item, rating: harm, scale: [0, 4],
         strictness: {fewest: 1}}
"""
CALL = """
import harmspectrum as hs
hs.analyze("results/mine", only="strictness").save("saved")
"""


def test_the_example_runs_in_the_workflow_and_from_python(root, tmp_path):
    package = shutil.copytree(root / "src", tmp_path / "src") / "harmspectrum"
    (tmp_path / "resources").symlink_to(root / "resources")
    guide = (root / "docs" / "development.md").read_text()
    (package / "analyses" / "strictness").mkdir()
    for path, code in re.findall(
        r"^`(src/\S+)`[^`]*?(?:`t`.*?)?:\n\n```\w+\n(.*?)```", guide, re.M | re.S
    ):
        (tmp_path / path).write_text(code)
    registry = package / "analyses" / "registry.py"
    registry.write_text(registry.read_text().replace("FOLDERS = [", 'FOLDERS = ["strictness",'))
    (tmp_path / "r.csv").write_text(RATINGS)
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "config.yaml").write_text(CONFIG)

    def run(*words):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
        subprocess.run([sys.executable, *words], cwd=tmp_path, env=environment, check=True)

    run("-m", "snakemake", "results/mine/figures/means.png", "-s", root / "Snakefile", "-c2")
    run("-c", CALL)
    for folder, means in [("results/mine", [0.25, 0.875, 1]), ("saved", [0.25, 0.875])]:
        table = pd.read_parquet(tmp_path / folder / "analysis" / "strictness.parquet")
        assert table["mean"].tolist() == pytest.approx(means)
    page = (tmp_path / "saved" / "report.html").read_text()
    assert "The strictest rater has a mean of 0.88." in page
    assert "the means of 2 raters" in page and "means have an SD of 0.44" in page
