"""No call is paid for twice, whatever ends or shares a run."""

import logging
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from models.scripts import KEY, PAGE, asked, echo, echoes, numbered, texts
from servers import chat_server, completion, error, user_text

from harmspectrum.errors import InputError
from harmspectrum.models.chat import Request


def test_replies_keep_their_order_and_twins_share_a_call(chat, caplog):
    caplog.set_level(logging.INFO)
    with chat_server(echo) as server:
        chat(server).ask(numbered(5), "Test")
        replies = chat(server).ask([*numbered(30), *numbered(2), Request(None, "0", 1)], "Test")
    assert texts(replies) == [*echoes(30), "re 0", "re 1", "re 0"]
    assert len(server.bodies) == 31
    assert caplog.messages[1:] == [
        "Test: 26 calls made to 'fake', 5 replies reused; 260 prompt and 130 completion tokens."
    ]


def test_a_finished_run_needs_no_server_and_no_key(chat, monkeypatch):
    monkeypatch.setenv("TEST_KEY", KEY)
    with chat_server(lambda b: error(500, "No") if user_text(b) == "1" else echo(b)) as server:
        replies = chat(server, key_variable="TEST_KEY").ask(numbered(3), "Test")
    monkeypatch.delenv("TEST_KEY")
    assert [reply.status for reply in replies] == ["ok", "failed", "ok"]
    again = chat(server, key_variable="TEST_KEY", allow=pytest.fail)
    assert again.ask(numbered(3), "Test") == replies
    assert again.stored(numbered(4)) == [*replies, None]


def test_failures_alone_are_retried_and_only_once_in_a_run(chat):
    script = {"0": "fine", "1": completion(None, refusal="No"), "2": PAGE, "3": PAGE}
    with chat_server(lambda body: script[user_text(body)]) as server:
        chat(server, retries=0).ask(numbered(4), "Test")
        script["2"] = "mended"
        retrying = chat(server, retries=0, retry_failed=True)
        assert texts(retrying.stored(numbered(4))) == ["fine", "", None, None]
        retrying.ask(numbered(4), "Test")
        retrying.ask(numbered(4), "Test")
    assert asked(server) == {"0": 1, "1": 1, "2": 2, "3": 2}
    assert texts(chat(server).stored(numbered(4))) == ["fine", "", "mended", ""]


@pytest.mark.parametrize("cap", [0, 3])
def test_a_cap_makes_the_calls_it_allows_and_counts_the_rest(chat, cap):
    needs = []

    def allow(needed):
        needs.append(needed)
        return cap

    with chat_server(echo) as server:
        with pytest.raises(InputError, match=rf"{10 - cap} remain.*`max_calls` \(`--max-calls"):
            chat(server, allow=allow).ask(numbered(10) * 2, "Test")
        assert (needs, len(server.bodies)) == ([10], cap)
        assert texts(chat(server, allow=lambda _: 99).ask(numbered(10), "Test")) == echoes(10)
    assert len(server.bodies) == 10


def test_two_jobs_at_once_share_their_calls(chat):
    with chat_server(echo) as server, ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: chat(server).ask(numbered(60), "Test"), range(2))
    assert one == other
    assert len(server.bodies) == 60


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_repeats_only_the_calls_in_flight(chat, tmp_path, ending):
    all_in_flight, release = threading.Barrier(5), threading.Event()

    def stall(body):
        if int(user_text(body)) >= 10 and not release.is_set():
            all_in_flight.wait(60)
            release.wait(120)
        return echo(body)

    program = (
        "import signal, sys; from harmspectrum.models.chat import *\n"
        "from harmspectrum.models.settings import ChatModel\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "model = ChatModel(endpoint=sys.argv[1], name='fake', concurrency=4)\n"
        "Chat(model, sys.argv[2]).ask([Request(None, str(i)) for i in range(20)], 'Test')"
    )
    with chat_server(stall) as server:
        run = subprocess.Popen([sys.executable, "-c", program, server.url, tmp_path / "store"])
        try:
            all_in_flight.wait(60)
            run.send_signal(ending)
            assert run.wait(60) == -ending  # while the server still holds its calls
        finally:
            run.kill()
            release.set()
        assert texts(chat(server).ask(numbered(20), "Test")) == echoes(20)
    assert {text for text, n in asked(server).items() if n > 1} == {"10", "11", "12", "13"}


def test_a_call_that_timed_out_is_not_sent_again(chat):
    arrived, release = threading.Event(), threading.Event()

    def stall(body):
        if user_text(body) == "1":
            arrived.set()
            release.wait(60)
        return echo(body)

    with chat_server(stall) as server:
        chat(server).ask(numbered(1), "Test")
        reply = chat(server, timeout=0.05).ask(numbered(2), "Test")[1]
        assert arrived.wait(60)
        release.set()
    assert (reply.status, reply.raw) == ("failed", "No reply within `timeout`, 0.05 s")
    assert asked(server)["1"] == 1


def test_no_call_is_made_if_its_reply_cannot_be_kept(chat, tmp_path):
    (tmp_path / "store").write_text("a file in the folder's place")
    with chat_server(echo) as server, pytest.raises(InputError, match="reply store"):
        chat(server).ask(numbered(3), "Test")
    assert server.bodies == []
