"""What importing our modules loads and changes, each in a Python of its own."""

import subprocess
import sys

LIGHT = """
import ast, importlib, pathlib, sys
import harmspectrum.pipeline.run
assert not {"numpy", "pandas"} & set(sys.modules)
for name in sys.argv[1:]:
    script = ast.parse(pathlib.Path(f"workflow/scripts/{name}.py").read_text())
    for line in script.body:
        if isinstance(line, ast.ImportFrom):
            importlib.import_module(line.module)
import harmspectrum.analyses.explorer.prompts
assert not (heavy := {"scipy.stats", "seaborn", "sklearn", "statsmodels"} & set(sys.modules)), heavy
"""

UNTOUCHED = """
import matplotlib, pandas
before = dict(dict.items(matplotlib.rcParams))
from harmspectrum.analyses.distribution.figures import rating_distribution
from harmspectrum.report.drawing import as_png, drawing
as_png(drawing(lambda: rating_distribution(pandas.DataFrame({"rating": [0, 0.5]})), False))
assert dict(dict.items(matplotlib.rcParams)) == before
assert not matplotlib.pyplot.get_fignums()
"""


def test_scripts_that_need_no_statistics_library_load_none(root):
    scripts = ["expand_seeds", "annotate_variants", "deduplicate_variants", "curate_pool"]
    scripts += ["simulate_panel", "report"]
    assert subprocess.run([sys.executable, "-c", LIGHT, *scripts], cwd=root).returncode == 0


def test_seaborn_leaves_matplotlibs_settings_alone_and_opens_no_figure():
    assert subprocess.run([sys.executable, "-c", UNTOUCHED]).returncode == 0
