"""Which faults are tried again, which are stored, and which stop the run."""

import threading
from collections import Counter

import pytest
from models.scripts import PAGE, asked, echo, echoes, numbered, texts
from servers import HANG_UP, Response, chat_server, completion, error, user_text

from harmspectrum.errors import InputError
from harmspectrum.models.endpoint import Endpoint
from harmspectrum.models.faults import retry_after

BROKEN = {
    "crash": error(500, "Internal error"),
    "gateway": Response("<html>Bad gateway</html>", 502),
    "full context": error(500, "Context size has been exceeded."),
    "hang-up": HANG_UP,
    "web page": PAGE,
    "half a body": Response('{"choices": [{"mess'),
    "no body": Response(""),
    "no choices": Response({"choices": []}),
    "a list": Response([1]),
    "no message": Response({"choices": [{"finish_reason": "stop"}]}),
    "broken off": completion("7", finish="error"),
    "error in a 200": Response({"error": {"message": "Provider error", "code": 502}}),
}


def first_then_echo(*responses):
    waiting = list(responses)
    return lambda body: waiting.pop(0) if waiting else echo(body)


@pytest.mark.parametrize("fault", [*BROKEN, "busy"])
def test_a_passing_fault_is_retried(chat, fault):
    response = BROKEN.get(fault, error(429, "Slow down"))
    with chat_server(first_then_echo(response, response)) as server:
        assert texts(chat(server).ask(numbered(1), "Test")) == ["re 0"]
    assert len(server.bodies) == 3


@pytest.mark.parametrize("fault", BROKEN)
def test_a_fault_of_one_request_is_stored(chat, fault, caplog):
    with chat_server(lambda b: BROKEN[fault] if user_text(b) == "1" else echo(b)) as server:
        replies = chat(server, retries=2).ask(numbered(3), "Test")
    assert [reply.status for reply in replies] == ["ok", "failed", "ok"]
    assert asked(server) == {"0": 1, "1": 3, "2": 1}
    assert "1 of 3 requests to 'fake' failed" in caplog.text


@pytest.mark.parametrize(
    ("response", "message", "most_calls"),
    [
        (error(401, "Unauthorized"), "wants a key", 4),
        (error(400, "API key not valid"), "wants a key", 4),
        (error(429, "Check your plan", code="insufficient_quota"), "quota is spent", 4),
        (Response({"error": {"message": "Pay", "code": 402}}), "quota is spent", 4),
        (error(404, "No"), "is not known there", 4),
        (error(400, "The model `fake` does not exist"), "is not known there", 4),
        (error(429, "Slow down", retry_after=3600), "a wait of 3,600 s", 4),
        (error(429, "Slow down"), "stays busy", 20),
        (error(503, "Loading model"), "stays busy", 20),
        (error(400, "Unknown field top_k"), "in a row.*Unknown field top_k", 13),
        (BROKEN["crash"], "in a row", 65),
        (PAGE, "in a row.*not a chat completion", 65),
        (HANG_UP, "in a row.*connection broke", 65),
    ],
)
def test_a_fault_of_every_call_stops_the_run(chat, response, message, most_calls):
    with chat_server(lambda _: response) as server, pytest.raises(InputError, match=message):
        chat(server, concurrency=4).ask(numbered(1000), "Test")
    assert len(server.bodies) <= most_calls
    assert chat(server).stored(numbered(1000)) == [None] * 1000


def test_a_short_trial_of_a_wrong_address_stores_nothing(chat):
    with chat_server(lambda _: PAGE) as server, pytest.raises(InputError, match="no call yet"):
        chat(server).ask(numbered(2), "Test")
    assert chat(server).stored(numbered(2)) == [None, None]


def test_a_bad_key_is_named_and_not_shown(chat, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "hunter2")
    with (
        chat_server(lambda _: error(401, "Bad key hunter2")) as server,
        pytest.raises(InputError, match=r"Bad key \[removed\]\). Check the key in TEST_KEY"),
    ):
        chat(server, key_variable="TEST_KEY").ask(numbered(1), "Test")


def test_a_stop_still_stores_the_calls_in_flight(chat, monkeypatch):
    both, stops, call = threading.Barrier(2), [], Endpoint.call

    def watched(endpoint, request, stop):
        stops.append(stop)
        return call(endpoint, request, stop)

    def answer(body):
        both.wait(60)
        if user_text(body) == "0":
            return error(402, "Pay")
        assert stops[0].wait(60)
        return echo(body)

    monkeypatch.setattr(Endpoint, "call", watched)
    with chat_server(answer) as server, pytest.raises(InputError, match="quota"):
        chat(server).ask(numbered(2), "Test")
    assert texts(chat(server).stored(numbered(2))) == [None, "re 1"]


@pytest.mark.parametrize("death", ["exits", "errs"])
def test_a_dying_server_leaves_no_failures_and_the_next_run_resumes(chat, death):
    def answer(body):
        if int(user_text(body)) < 5 and len(server.bodies) <= 5:
            return echo(body)
        if death == "exits":
            server.die()
        return BROKEN["crash"]

    message = "cannot be reached" if death == "exits" else "10 calls in a row"
    with chat_server(answer) as server, pytest.raises(InputError, match=message):
        chat(server, concurrency=1).ask(numbered(40), "Test")
    with chat_server(echo) as server:
        assert texts(chat(server).ask(numbered(40), "Test")) == echoes(40)
    assert len(server.bodies) == 35


def test_bad_requests_side_by_side_do_not_stop_the_run(chat):
    def answer(body):
        return error(400, "Bad text") if 5 <= int(user_text(body)) < 20 else echo(body)

    with chat_server(answer) as server:
        replies = chat(server, concurrency=1).ask(numbered(60), "Test")
    assert [i for i, r in enumerate(replies) if r.status == "failed"] == list(range(5, 20))


def test_max_failures_lets_a_run_of_bad_requests_finish(chat):
    with chat_server(lambda b: echo(b) if user_text(b) == "0" else error(400, "No")) as server:
        with pytest.raises(InputError, match="raise `max_failures`"):
            chat(server, concurrency=1).ask(numbered(30), "Test")
        replies = chat(server, max_failures=30).ask(numbered(30), "Test")
    assert Counter(reply.status for reply in replies) == {"ok": 1, "failed": 29}


def test_a_short_retry_after_is_waited_out(chat, monkeypatch):
    waits, wait = [], threading.Event.wait

    def record(event, timeout=None):
        return waits.append(timeout) if timeout == 30 else wait(event, timeout)

    monkeypatch.setattr(threading.Event, "wait", record)
    with chat_server(first_then_echo(error(429, "Slow down", retry_after=30))) as server:
        assert texts(chat(server).ask(numbered(1), "Test")) == ["re 0"]
    assert waits == [30]


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "1.5"}, 1.5),
        ({"retry-after-ms": "250", "retry-after": "1"}, 0.25),
        ({"retry-after": "Thu, 01 Jan 1970 00:01:40 GMT"}, 40),
        ({"retry-after": "soon"}, None),
        ({}, None),
    ],
)
def test_every_form_of_retry_after_is_read(monkeypatch, headers, seconds):
    monkeypatch.setattr("time.time", lambda: 60)
    assert retry_after(headers) == seconds
