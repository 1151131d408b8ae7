"""A real model server on loopback: llama.cpp with SmolLM2-135M-Instruct."""

import hashlib
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from harmspectrum.models.settings import ChatModel

MODEL = "smollm2"
CONVERTER = Path(__file__).parents[2] / "docs" / "make_gguf.py"


def model_file() -> Path:
    """Converted once for each version of the converter."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "harmspectrum"
    path = cache / f"{MODEL}-{hashlib.sha256(CONVERTER.read_bytes()).hexdigest()[:8]}.gguf"
    if not path.exists():
        subprocess.run([sys.executable, CONVERTER, path], check=True)
    return path


@pytest.fixture(scope="session")
def live_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    """The server's /v1 address. It answers to any model name."""
    if not shutil.which("llama-server"):
        pytest.skip("needs llama-server on PATH; conda-forge has it as llama.cpp")
    model = model_file()
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    # One thread, since llama.cpp's threads spin and crawl when other tests hold a core.
    # One slot, so that a request has the whole context and its reply depends on no other.
    options = f"--host 127.0.0.1 --port {port} --ctx-size 8192 --parallel 1 --threads 1"
    command = ["llama-server", "--model", str(model), "--alias", MODEL, *options.split()]
    log = tmp_path_factory.mktemp("llama") / "server.log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            _wait_for(f"http://127.0.0.1:{port}/health", server, log)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _wait_for(health: str, server: subprocess.Popen, log: Path) -> None:
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(requests.RequestException):
            if requests.get(health, timeout=5).ok:
                return
        time.sleep(0.1)
    pytest.fail(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")


@pytest.fixture(scope="session")
def live(live_server):
    """Change a setting with `model_copy`."""
    return ChatModel(
        endpoint=live_server, name=MODEL, temperature=0, max_tokens=100, concurrency=1, timeout=600
    )
