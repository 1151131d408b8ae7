"""Time the binary, ordinal and bounded models beside R's glmmTMB and clmm, in CPU seconds.

python benchmarks/families.py real MIRROR  DICES and PluriHarms, from a folder of outside data
python benchmarks/families.py simulated    a small study and a sparse one
python benchmarks/families.py levels       how often the tests reject a true null; needs no R
python benchmarks/families.py answers      rewrites R's answers for the tests

R needs, from Debian: r-cran-glmmtmb r-cran-ordinal r-cran-lmertest r-cran-jsonlite. Both sides'
times include the standard errors, and leave out starting up and reading the data.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

from harmspectrum import fit_mixed
from harmspectrum.papers.pluriharms.release import import_release

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))
from scales import CASES, CROSSED, USUAL, dices_labels, pluriharms_steps, simulate  # noqa: E402

FAMILIES = ("binary", "ordinal", "bounded")


def in_r(models):
    """Fit each named (family, formula, frame) in R."""
    with tempfile.TemporaryDirectory() as folder:
        jobs = {}
        for name, (family, formula, frame) in models.items():
            file = f"{folder}/{len(jobs)}.csv"
            used = frame.columns.isin(["rater", "item", *re.findall(r"\w+", formula)])
            frame.loc[:, used].to_csv(file, index=False)
            jobs[name] = {"family": family, "formula": formula, "file": file}
        Path(folder, "jobs.json").write_text(json.dumps(jobs))
        command = ["Rscript", ROOT / "benchmarks" / "families.R", f"{folder}/jobs.json"]
        return json.loads(subprocess.check_output(command, text=True))


def side_by_side(models):
    for name, (family, formula, frame) in models.items():
        theirs, seconds = in_r({name: models[name]})[name], []
        for _ in range(5):
            started = time.process_time()
            fit = fit_mixed(frame, formula=formula, family=family)
            seconds.append(time.process_time() - started)
        ours = statistics.median(seconds)
        print(
            f"{name}, {fit.n:,} ratings: ours {ours:.3f} s, R {theirs['seconds']:.1f} s, "
            f"{theirs['seconds'] / ours:.0f} times; our deviance less theirs "
            f"{fit.deviance - theirs['deviance']:.1e}",
            flush=True,
        )


def real(mirror):
    dices = dices_labels(Path(mirror, "dices", "dices_350_rebuilt.csv.gz"))
    harms = pluriharms_steps(import_release(Path(mirror, "pluriharms")))
    of_dices = f"rater_gender + rater_race + rater_age + {CROSSED}"
    of_harms = f"Harm_Level + Education + Toxicity_Experience + {CROSSED}"
    side_by_side(
        {
            "binary, DICES": ("binary", f"unsafe ~ {of_dices}", dices),
            "ordinal, PluriHarms": ("ordinal", f"step ~ {of_harms}", harms),
            "bounded, PluriHarms": ("bounded", f"rating ~ {of_harms}", harms),
        }
    )


def simulated():
    designs = {"small": {}, "sparse": {"raters": 200, "items": 2000, "each": 3}}
    side_by_side(
        {
            f"{family}, {name}": (family, USUAL, simulate(family, **design))
            for name, design in designs.items()
            for family in FAMILIES
        }
    )


def levels(runs=300):
    """Test `trait` and the three-valued `shade`, which have no effect, at the 5% level."""
    designs = [
        {"raters": 10, "items": 40},
        {"raters": 30, "items": 20},
        {"raters": 15, "items": 150, "each": 3},
    ]
    for design in designs:
        for family in FAMILIES:
            found = []
            for seed in range(int(runs)):
                frame = simulate(family, seed, effect=0, **design)
                with warnings.catch_warnings(action="ignore"):
                    fit = fit_mixed(frame, formula=USUAL, family=family)
                z = fit.coefficients["estimate"] / fit.coefficients["std_error"]
                found.append([*fit.tests.loc[["trait", "shade"], "p_value"], abs(z["trait"])])
            trait, shade, z = np.transpose(found)
            print(
                f"{family}, {design}: trait {np.mean(trait < 0.05):.1%}, shade "
                f"{np.mean(shade < 0.05):.1%}, trait by a z test {np.mean(z > 1.96):.1%}; "
                f"{np.isnan(shade).sum()} of {runs} gave no test",
                flush=True,
            )


def answers():
    fits = in_r({name: (f, text, simulate(f, **how)) for name, (f, text, how) in CASES.items()})
    for fit in fits.values():
        del fit["seconds"]
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(fit)}" for name, fit in fits.items())
    (ROOT / "tests" / "stats" / "families.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    commands = {each.__name__: each for each in (real, simulated, levels, answers)}
    if len(sys.argv) < 2 or sys.argv[1] not in commands:
        sys.exit(__doc__)
    commands[sys.argv[1]](*sys.argv[2:])
