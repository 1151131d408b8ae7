"""Keys, addresses and paths reach neither another server nor the store."""

import pytest
from models.scripts import KEY, echo, numbered
from servers import chat_server, error, user_text

from harmspectrum.models.chat import Request
from harmspectrum.models.faults import redact


def test_only_the_named_key_is_sent(chat, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "ambient")
    monkeypatch.setenv("TEST_KEY", f"{KEY}\n")
    with chat_server(echo) as server:
        chat(server).ask(numbered(1), "Test")
        chat(server, key_variable="TEST_KEY").ask(numbered(2), "Test")
    assert [h.get("authorization") for h in server.headers] == [None, f"Bearer {KEY}"]
    assert "ambient" not in str(server.headers)


def test_the_store_holds_no_key_address_path_or_request(chat, tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)

    def leak(body):
        if user_text(body) == "a private question":
            return f"Your key is {KEY}"
        return error(500, f"{KEY} failed at {server.url} in /srv/models/x.gguf")

    with chat_server(leak) as server:
        requests = [Request(None, "a private question"), Request(None, "another")]
        replies = chat(server, key_variable="TEST_KEY").ask(requests, "Test")
    assert replies[1].raw == "HTTP 500: [removed] failed at [removed] in [removed]"
    kept = "".join(path.read_text() for path in tmp_path.rglob("*.jsonl"))
    assert [word for word in (KEY, "127.0", "/srv", "private") if word in kept] == []


@pytest.mark.parametrize(
    "private",
    [
        "https://example.org/v1?key=1",
        "192.0.2.7:8000",
        "[2001:db8::1]:80",
        "gpu-node3:8000",
        "llm.example.org",
        "~/models/x.gguf",
        r"C:\Users\me\x.gguf",
        "sk-proj-abc***wxyz",
        "org-AbCdEf123456",
        "Bearer abc",
        "me@example.org",
    ],
)
def test_errors_are_redacted(private):
    assert redact(f"max 8192 and/or {private} next", ["x1"]) == "max 8192 and/or [removed] next"
