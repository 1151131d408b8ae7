"""What a call holds, how many go at once, and the settings that allow none."""

import asyncio
import subprocess
import sys
import threading

import pytest
from models.scripts import SCHEMA, echo, echoes, numbered, texts
from servers import chat_server

from harmspectrum.errors import InputError
from harmspectrum.models.chat import Request
from harmspectrum.models.settings import ChatModel


def test_the_body_holds_what_was_set_and_no_more(chat):
    with chat_server(echo) as server:
        chat(server).ask([Request(None, "u")], "Test")
        full = chat(server, temperature=0, max_tokens=9, extra={"top_k": 3})
        full.ask([Request("s", "u", 1, True, SCHEMA)], "Test")
    user = {"role": "user", "content": "u"}
    described = {"name": "answer", "schema": SCHEMA, "strict": False}
    assert server.bodies == [
        {"model": "fake", "messages": [user], "max_tokens": 1024},
        {
            "model": "fake",
            "messages": [{"role": "system", "content": "s"}, user],
            "max_tokens": 9,
            "temperature": 0,
            "top_k": 3,
            "logprobs": True,
            "top_logprobs": 20,
            "response_format": {"type": "json_schema", "json_schema": described},
        },
    ]


def test_a_closed_schema_is_sent_as_strict(chat):
    closed = SCHEMA | {"required": ["score"], "additionalProperties": False}
    with chat_server(echo) as server:
        chat(server).ask(numbered(1, schema=closed), "Test")
    assert server.bodies[0]["response_format"]["json_schema"]["strict"] is True


def test_concurrency_is_reached_and_not_passed(chat):
    together, places = threading.Barrier(5), threading.Semaphore(5)

    def meet(body):
        assert places.acquire(blocking=False)
        together.wait(60)
        places.release()
        return echo(body)

    with chat_server(meet) as server:
        assert texts(chat(server, concurrency=5).ask(numbered(20), "Test")) == echoes(20)


def test_it_works_inside_an_event_loop(chat):
    async def notebook_cell():
        return chat(server).ask(numbered(3), "Test")

    with chat_server(echo) as server:
        assert texts(asyncio.run(notebook_cell())) == echoes(3)


def test_the_library_is_imported_only_for_a_call(tmp_path):
    program = (
        "import sys; from harmspectrum.models.chat import *\n"
        "from harmspectrum.models.settings import ChatModel\n"
        "chat = Chat(ChatModel(endpoint='http://127.0.0.1/v1', name='fake'), sys.argv[1])\n"
        "assert chat.stored([Request(None, 'u')]) == [None] and chat.ask([], 'Test') == []\n"
        "assert 'openai' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"extra": {"stream": True}}, "may not set 'stream'"),
        ({"key_variable": "UNSET_KEY"}, "UNSET_KEY is not set"),
        ({"key_variable": "CURLY_KEY"}, "characters that no key has"),
    ],
)
def test_a_bad_setting_uses_no_allowance(chat, monkeypatch, settings, message):
    monkeypatch.setenv("CURLY_KEY", "“key”")
    with chat_server(echo) as server, pytest.raises(InputError, match=message):
        chat(server, allow=pytest.fail, **settings).ask(numbered(1), "Test")


@pytest.mark.parametrize(
    "setting",
    [
        {"concurrency": 0},
        {"endpoint": "127.0.0.1:8080"},
        {"endpoint": "http://127.0.0.1:port/v1"},
        {"endpoint": "http://127.0.0.1:0/v1"},
        {"endpoint": "http://127.0.0.1:80800/v1"},
        {"endpoint": "http://[::1/v1"},
        {"endpoint": "http://me:secret@127.0.0.1/v1"},
    ],
)
def test_an_impossible_setting_makes_no_model(setting):
    usable = {"endpoint": "http://[::1]:8080/v1", "name": "fake"}
    assert ChatModel(**usable).endpoint == usable["endpoint"]
    with pytest.raises(ValueError, match=next(iter(setting))):
        ChatModel(**usable | setting)
