"""A scripted OpenAI-compatible server on loopback.

    with chat_server(lambda body: "42") as server:
        Chat(ChatModel(endpoint=server.url, name="fake"), store).ask(...)

The script gets each request's body. It returns a string, for a normal reply, or `completion(...)`,
`error(...)`, any `Response`, or `HANG_UP`.
"""

import json
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


@dataclass(frozen=True)
class Response:
    body: Any  # a string is sent as it is, anything else as JSON
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


HANG_UP = Response(None, status=0)
Script = Callable[[dict[str, Any]], str | Response]


def completion(
    content: Any,
    *,
    finish: str = "stop",
    logprobs: Sequence[tuple[str, Mapping[str, float]]] | None = None,
    **message: Any,
) -> Response:
    """`logprobs` pairs each token with its alternatives. Usage is always 10 and 5 tokens."""
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish,
    }
    if logprobs is not None:
        entries = [
            {
                "token": token,
                "logprob": top.get(token, 0.0),
                "top_logprobs": [{"token": other, "logprob": p} for other, p in top.items()],
            }
            for token, top in logprobs
        ]
        choice["logprobs"] = {"content": entries}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    return Response({"object": "chat.completion", "choices": [choice], "usage": usage})


def error(status: int, message: str, *, retry_after: Any = None, **details: Any) -> Response:
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Response({"error": {"message": message, **details}}, status, headers)


def user_text(body: Mapping[str, Any]) -> str:
    return body["messages"][-1]["content"]


class Gauge:
    """A script that holds each call for a moment, and counts how many are open at once."""

    def __init__(self, answer: Script) -> None:
        self.answer, self.open, self.most, self.lock = answer, 0, 0, threading.Lock()

    def __call__(self, body: dict[str, Any]) -> Any:
        with self.lock:
            self.open += 1
            self.most = max(self.most, self.open)
        time.sleep(0.01)
        with self.lock:
            self.open -= 1
        return self.answer(body)


class ChatServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, answer: Script) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.bodies: list[dict[str, Any]] = []
        self.headers: list[dict[str, str]] = []  # with names in lower case
        self.connections: list[socket.socket] = []
        self.script_errors: list[Exception] = []

    def die(self) -> None:
        """Refuse new connections and cut the open ones."""
        self.shutdown()
        self.server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    server: ChatServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each reply waits 40 ms for an acknowledgement

    def handle(self) -> None:
        self.server.connections.append(self.connection)
        with suppress(OSError):  # clients are killed on purpose
            super().handle()

    def do_POST(self) -> None:
        response = self._respond(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if response is HANG_UP:
            self.close_connection = True
            return
        text = response.body if isinstance(response.body, str) else json.dumps(response.body)
        content = text.encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", **response.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def _respond(self, body: dict[str, Any]) -> Response:
        if self.path != "/v1/chat/completions":
            return error(404, "File Not Found")
        self.server.bodies.append(body)
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        try:
            answer = self.server.answer(body)
        except Exception as fault:
            self.server.script_errors.append(fault)
            return error(404, f"The script raised {fault!r}")  # a status that stops the client
        return completion(answer) if isinstance(answer, str) else answer

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def chat_server(answer: Script) -> Iterator[ChatServer]:
    server = ChatServer(answer)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.die()
        if server.script_errors:
            raise server.script_errors[0]
