"""Outside data and a browser for the tests, and the rule that CI skips nothing."""

import os
import shutil
from pathlib import Path

import pytest

from harmspectrum.datasets.outside import EMBEDDER, Unavailable, all_mirrors, local_copy, obtain
from harmspectrum.papers.pluriharms.release import import_release

ROOT = Path(__file__).parent.parent
MIRRORS = all_mirrors([ROOT.parent / "shared" / "data", ROOT / "results" / "downloads"])
BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def outside():
    """`outside("xstest/xstest_prompts.csv")` gives the file in a mirror, or skips the test."""

    def find(relative):
        for mirror in MIRRORS:
            if (mirror / relative).exists():
                return (mirror / relative).resolve()
        pytest.skip(f"needs {relative} in a mirror; set HARMSPECTRUM_MIRROR")

    return find


@pytest.fixture(scope="session")
def embedder_files():
    """The paths of the ONNX model and its tokenizer."""
    try:
        for file in EMBEDDER.files:
            obtain(EMBEDDER, file, MIRRORS)
    except Unavailable as reason:
        pytest.skip(str(reason))
    return tuple(local_copy(EMBEDDER, file, MIRRORS) for file in EMBEDDER.files)


@pytest.fixture(scope="session")
def pluriharms(outside):
    return import_release(outside("pluriharms"))


@pytest.fixture(scope="module")
def browser():
    # Imported here, so that the other tests need not wait for it.
    from playwright.sync_api import sync_playwright

    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=path, args=BROWSER_FLAGS, chromium_sandbox=not root
        )


def pytest_collection_modifyitems(items):
    """The slow files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI may not skip a test: {report.longrepr}"
    return report
