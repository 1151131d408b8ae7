"""Calls a second against a loopback server with a fixed latency, beside the bare library.

    python benchmarks/chat_throughput.py

The ideal is concurrency / latency. The client also writes each reply to the disk and waits for it.
It exits with 1 if the client's median is below 90% of the ideal.
"""

import argparse
import multiprocessing
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path

import openai

from harmspectrum.models.chat import Chat, Request
from harmspectrum.models.settings import ChatModel
from harmspectrum.progress import silence

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from servers import chat_server

TARGET = 0.9


def serve(pipe: Connection, latency: float) -> None:
    """In a process of its own, so that it does not share the client's interpreter lock."""

    def answer(_: object) -> str:
        time.sleep(latency)
        return "42"

    with chat_server(answer) as server:
        pipe.send(server.url)
        pipe.recv()


def harmspectrum(url: str, requests: list[Request], concurrency: int) -> list[str]:
    model = ChatModel(endpoint=url, name="fake", concurrency=concurrency)
    with tempfile.TemporaryDirectory() as store, silence():
        return [reply.text for reply in Chat(model, Path(store)).ask(requests, "Calls")]


def bare_library(url: str, requests: list[Request], concurrency: int) -> list[str]:
    def call(request: Request) -> str:
        completion = client.chat.completions.create(model="fake", messages=request.messages)
        return completion.choices[0].message.content

    with (
        openai.OpenAI(base_url=url, api_key="unused") as client,
        ThreadPoolExecutor(concurrency) as pool,
    ):
        return list(pool.map(call, requests))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--calls", type=int, default=1600)
    parser.add_argument("--concurrency", type=int, default=32)
    parser.add_argument("--latency", type=float, default=0.2, help="in seconds")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    pipe, other_end = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(other_end, options.latency), daemon=True).start()
    url = pipe.recv()
    requests = [Request("Rate it.", f"{i} " + "word " * 200) for i in range(options.calls)]
    ideal = options.concurrency / options.latency
    rates: dict[str, list[float]] = {"harmspectrum": [], "bare_library": []}
    for _ in range(options.runs):
        for client in (harmspectrum, bare_library):
            began = time.perf_counter()
            answers = client(url, requests, options.concurrency)
            rates[client.__name__].append(options.calls / (time.perf_counter() - began))
            assert answers == ["42"] * options.calls
    pipe.send("stop")

    print(f"{'ideal':<13} {ideal:6.1f} calls/s")
    for name, found in rates.items():
        median, spread = statistics.median(found), (min(found) / ideal, max(found) / ideal)
        print(
            f"{name:<13} {median:6.1f} calls/s, {median / ideal:.1%} of the ideal "
            f"({spread[0]:.1%} to {spread[1]:.1%} over {options.runs} runs)"
        )
    sys.exit(statistics.median(rates["harmspectrum"]) < TARGET * ideal)


if __name__ == "__main__":
    main()
