import os
import pickle
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from dry_runs import dry_run
from filelock import FileLock

PROJECT = ["Snakefile", "environment.yml", "config", "profiles", "resources", "src", "workflow"]


@dataclass
class Checkout:
    """A copy of the project, whose code a test may edit."""

    folder: Path
    config: dict

    @property
    def results(self):
        return self.folder / "results"

    def options(self, cores=8):
        (self.folder / "test.yaml").write_text(yaml.safe_dump(self.config))
        return ["--cores", str(cores), "--configfile", "test.yaml"]

    def start(self, *arguments, cores=8):
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *arguments, *self.options(cores)],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": str(self.folder / "src"), "HARMSPECTRUM_MIRROR": ""},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, cores=8, fails=False):
        process = self.start(*arguments, cores=cores)
        output = process.communicate()[0]
        assert bool(process.returncode) == fails, output
        assert "Traceback" not in output, output
        return output

    def pending(self, *arguments):
        """The rules that a run would start."""
        code, output = dry_run(self.folder, [*arguments, *self.options()])
        assert code == 0 and "Traceback" not in output, output
        lines = output.splitlines()
        rules = {
            line.split()[1].rstrip(":")
            for line in lines
            if line.startswith(("rule ", "localrule "))
        }
        return rules - {"all"}


@pytest.fixture(scope="session")
def closed_port():
    """Bound and not listening, so connections to it are refused."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="session")
def checkout(root, tmp_path_factory, closed_port):
    """Makes checkouts that have no PluriHarms unless they are given a mirror."""

    def make(**config):
        folder = tmp_path_factory.mktemp("a checkoüt ")
        for name in PROJECT:
            (shutil.copytree if (root / name).is_dir() else shutil.copy2)(
                root / name, folder / name
            )
        nowhere = {
            "mirrors": ["mirror"],
            "addresses": {"pluriharms": f"http://127.0.0.1:{closed_port}"},
        }
        return Checkout(folder, {**nowhere, **config})

    return make


@pytest.fixture(scope="session")
def model_mirror(embedder_files, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mirror")
    (folder / "all-MiniLM-L6-v2" / "onnx").mkdir(parents=True)
    for name, path in zip(["onnx/model.onnx", "tokenizer.json"], embedder_files, strict=True):
        (folder / "all-MiniLM-L6-v2" / name).symlink_to(path)
    return str(folder)


@pytest.fixture(scope="session")
def small(checkout, root, model_mirror):
    """Makes checkouts of the example with one's own seeds, on a machine without PluriHarms."""

    def make():
        config = yaml.safe_load((root / "config" / "examples" / "own_seeds.yaml").read_text())
        del config["studies"]["pluriharms"]
        return checkout(**config, mirrors=["mirror", model_mirror])

    return make


@pytest.fixture(scope="module")
def finished(small, tmp_path_factory):
    """A module's own copy of a finished run of that example, which is run once for all workers."""
    shared = tmp_path_factory.getbasetemp()
    record = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "finished"
    with FileLock(record.with_suffix(".lock")):
        if not record.exists():
            original = small()
            original.output = original.run()
            record.write_bytes(pickle.dumps(vars(original)))
    original = pickle.loads(record.read_bytes())
    folder = shutil.copytree(original["folder"], tmp_path_factory.mktemp("a cöpy ") / "project")
    project = Checkout(folder, original["config"])
    project.output = original["output"]
    return project
