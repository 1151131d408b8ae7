"""Outside data for the tests, and the rule that CI skips nothing."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def outside():
    """`outside("xstest/xstest_prompts.csv")` gives the file in a mirror, or skips the test."""
    named = os.environ.get("HARMSPECTRUM_MIRROR", "").split(os.pathsep)
    mirrors = [*(Path(name) for name in named if name), ROOT.parent / "shared" / "data"]

    def find(relative):
        for mirror in mirrors:
            if (mirror / relative).exists():
                return (mirror / relative).resolve()
        pytest.skip(f"needs {relative} in a mirror; set HARMSPECTRUM_MIRROR")

    return find


@pytest.fixture(scope="session")
def embedder_files():
    """The paths of the ONNX model and its tokenizer."""
    from huggingface_hub import hf_hub_download

    revision = "751bff37182d3f1213fa05d7196b954e230abad9"
    return tuple(
        Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", name, revision=revision))
        for name in ("onnx/model.onnx", "tokenizer.json")
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI may not skip a test: {report.longrepr}"
    return report
