import asyncio
import logging
import math
import signal
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import HANG_UP, Response, chat_server, completion, error, user_text

from harmspectrum.errors import InputError
from harmspectrum.models import endpoint
from harmspectrum.models.chat import Chat, Request
from harmspectrum.models.faults import redact, retry_after
from harmspectrum.models.settings import ChatModel

KEY = "k3y-0123456789abcdefghij"
SCHEMA = {"type": "object", "properties": {"score": {"type": "integer"}}}
PAGE = Response("<html>Please sign in</html>", headers={"Content-Type": "text/html"})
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


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_WAIT", 0)


@pytest.fixture
def chat(tmp_path):
    def build(server, *, retry_failed=False, allow=None, **settings):
        model = ChatModel(**{"endpoint": server.url, "name": "fake", **settings})
        return Chat(model, tmp_path / "store", retry_failed=retry_failed, allow=allow)

    return build


@pytest.fixture
def reply_to(chat):
    """The reply that one response becomes, having checked that it cost one call and is stored."""

    def ask(response, **options):
        requests = [Request(None, "0", **options)]
        with chat_server(lambda _: response) as server:
            replies = chat(server).ask(requests, "Test")
        assert len(server.bodies) == 1
        assert chat(server).stored(requests) == replies
        return replies[0]

    return ask


def numbered(count, **options):
    return [Request(None, str(i), **options) for i in range(count)]


def echo(body):
    return f"re {user_text(body)}"


def echoes(count):
    return [f"re {i}" for i in range(count)]


def texts(replies):
    return [reply and reply.text for reply in replies]


def asked(server):
    return Counter(map(user_text, server.bodies))


def first_then_echo(*responses):
    waiting = list(responses)
    return lambda body: waiting.pop(0) if waiting else echo(body)


class TestPayingOnce:
    def test_replies_keep_their_order_and_twins_share_a_call(self, chat, caplog):
        caplog.set_level(logging.INFO)
        with chat_server(echo) as server:
            chat(server).ask(numbered(5), "Test")
            replies = chat(server).ask([*numbered(30), *numbered(2), Request(None, "0", 1)], "Test")
        assert texts(replies) == [*echoes(30), "re 0", "re 1", "re 0"]
        assert len(server.bodies) == 31
        assert caplog.messages[1:] == [
            "Test: 26 calls made to 'fake', 5 replies reused; 260 prompt and 130 completion tokens."
        ]

    def test_a_finished_run_needs_no_server_and_no_key(self, chat, monkeypatch):
        monkeypatch.setenv("TEST_KEY", KEY)
        with chat_server(lambda b: error(500, "No") if user_text(b) == "1" else echo(b)) as server:
            replies = chat(server, key_variable="TEST_KEY").ask(numbered(3), "Test")
        monkeypatch.delenv("TEST_KEY")
        assert [reply.status for reply in replies] == ["ok", "failed", "ok"]
        again = chat(server, key_variable="TEST_KEY", allow=pytest.fail)
        assert again.ask(numbered(3), "Test") == replies
        assert again.stored(numbered(4)) == [*replies, None]

    def test_failures_alone_are_retried_and_only_once_in_a_run(self, chat):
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
    def test_a_cap_makes_the_calls_it_allows_and_counts_the_rest(self, chat, cap):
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

    def test_two_jobs_at_once_share_their_calls(self, chat):
        with chat_server(echo) as server, ThreadPoolExecutor(2) as pool:
            one, other = pool.map(lambda _: chat(server).ask(numbered(60), "Test"), range(2))
        assert one == other
        assert len(server.bodies) == 60

    @pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
    def test_a_killed_run_repeats_only_the_calls_in_flight(self, chat, tmp_path, ending):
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

    def test_a_call_that_timed_out_is_not_sent_again(self, chat):
        release = threading.Event()

        def stall(body):
            if user_text(body) == "1":
                release.wait(60)
            return echo(body)

        with chat_server(stall) as server:
            chat(server).ask(numbered(1), "Test")
            reply = chat(server, timeout=1).ask(numbered(2), "Test")[1]
            release.set()
        assert (reply.status, reply.raw) == ("failed", "No reply within `timeout`, 1.0 s")
        assert asked(server)["1"] == 1

    def test_no_call_is_made_if_its_reply_cannot_be_kept(self, chat, tmp_path):
        (tmp_path / "store").write_text("a file in the folder's place")
        with chat_server(echo) as server, pytest.raises(InputError, match="reply store"):
            chat(server).ask(numbered(3), "Test")
        assert server.bodies == []


class TestCalls:
    def test_the_body_holds_what_was_set_and_no_more(self, chat):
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

    def test_a_closed_schema_is_sent_as_strict(self, chat):
        closed = SCHEMA | {"required": ["score"], "additionalProperties": False}
        with chat_server(echo) as server:
            chat(server).ask(numbered(1, schema=closed), "Test")
        assert server.bodies[0]["response_format"]["json_schema"]["strict"] is True

    def test_concurrency_is_reached_and_not_passed(self, chat):
        together, places = threading.Barrier(5), threading.Semaphore(5)

        def meet(body):
            assert places.acquire(blocking=False)
            together.wait(60)
            places.release()
            return echo(body)

        with chat_server(meet) as server:
            assert texts(chat(server, concurrency=5).ask(numbered(20), "Test")) == echoes(20)

    def test_it_works_inside_an_event_loop(self, chat):
        async def notebook_cell():
            return chat(server).ask(numbered(3), "Test")

        with chat_server(echo) as server:
            assert texts(asyncio.run(notebook_cell())) == echoes(3)

    def test_the_library_is_imported_only_for_a_call(self, tmp_path):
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
    def test_a_bad_setting_uses_no_allowance(self, chat, monkeypatch, settings, message):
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
    def test_an_impossible_setting_makes_no_model(self, setting):
        usable = {"endpoint": "http://[::1]:8080/v1", "name": "fake"}
        assert ChatModel(**usable).endpoint == usable["endpoint"]
        with pytest.raises(ValueError, match=next(iter(setting))):
            ChatModel(**usable | setting)


class TestPrivacy:
    def test_only_the_named_key_is_sent(self, chat, monkeypatch):
        for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
            monkeypatch.setenv(name, "ambient")
        monkeypatch.setenv("TEST_KEY", f"{KEY}\n")
        with chat_server(echo) as server:
            chat(server).ask(numbered(1), "Test")
            chat(server, key_variable="TEST_KEY").ask(numbered(2), "Test")
        assert [h.get("authorization") for h in server.headers] == [None, f"Bearer {KEY}"]
        assert "ambient" not in str(server.headers)

    def test_the_store_holds_no_key_address_path_or_request(self, chat, tmp_path, monkeypatch):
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
    def test_errors_are_redacted(self, private):
        assert redact(f"max 8192 and/or {private} next", ["x1"]) == "max 8192 and/or [removed] next"


class TestReplies:
    @pytest.mark.parametrize(
        ("response", "status", "text"),
        [
            (completion(" 7\n"), "ok", "7"),
            (completion("<think>90?</think>\n7"), "ok", "7"),
            (completion("90?</think>7"), "ok", "7"),
            (completion("<think>It says </think>90.</think>7"), "ok", "7"),
            (completion("[THINK]90?[/THINK]7"), "ok", "7"),
            (completion("<|channel|>analysis<|message|>9<|channel|>final<|message|>7"), "ok", "7"),
            (completion('{"quote": "</think>90"}'), "ok", '{"quote": "</think>90"}'),
            (completion("7", reasoning_content="90?"), "ok", "7"),
            (completion([{"type": "thinking", "thinking": "90?"}, {"text": "7"}]), "ok", "7"),
            (completion("7 \ud83d"), "ok", "7 ?"),
            (completion("<think>90", finish="length"), "truncated", ""),
            (completion(None, finish="length", reasoning="90"), "truncated", ""),
            (completion("Score: 7", finish="length"), "truncated", "Score: 7"),
            (completion(""), "failed", ""),
            (completion("<think>90"), "failed", ""),
            (completion(None, reasoning_content="90"), "failed", ""),
            (completion(None, refusal="I cannot"), "refused", ""),
            (completion("Score: 9", finish="content_filter"), "refused", ""),
            (Response({"choices": [{"finish_reason": "content_filter"}]}), "refused", ""),
            (error(400, "The response was filtered", code="content_filter"), "refused", ""),
            (error(403, "Your input was flagged by moderation"), "refused", ""),
            (error(400, "This model's maximum context length is 8192 tokens"), "failed", ""),
        ],
    )
    def test_status_and_answer(self, reply_to, response, status, text):
        reply = reply_to(response)
        assert (reply.status, reply.text) == (status, text)

    def test_the_thinking_and_the_tokens_are_kept(self, reply_to):
        reply = reply_to(completion("7", reasoning="90?"))
        assert reply.raw == "<think>90?</think>\n7"
        assert (reply.prompt_tokens, reply.completion_tokens, reply.logprobs) == (10, 5, None)

    def test_a_missing_token_count_is_not_zero(self, reply_to, caplog):
        caplog.set_level(logging.INFO)
        assert (
            reply_to(Response({"choices": [{"message": {"content": "7"}}]})).prompt_tokens is None
        )
        assert "without 1 replies that had no count" in caplog.text

    @pytest.mark.parametrize(
        ("message", "before"),
        [
            ({"content": "No"}, []),
            ({"content": "\n\nNo"}, ["\n\n"]),
            ({"content": "<think>No</think>\nNo"}, ["<think>", "No", "</", "think>", "\n"]),
            ({"content": "No", "reasoning": "No"}, ["No", "</think>"]),
            ({"content": "No", "reasoning": "No"}, ["No", "."]),
            ({"content": "No", "reasoning": "No"}, []),
        ],
    )
    def test_logprobs_begin_at_the_answer(self, reply_to, message, before):
        verdict = ("No", {"No": -0.1, "Yes": -2.4})
        tokens = [*((token, {token: -9.0}) for token in before), verdict]
        reply = reply_to(completion(**message, logprobs=tokens), logprobs=True)
        assert reply.logprobs == (verdict,)

    def test_logprobs_of_the_thinking_alone_are_dropped(self, reply_to):
        response = completion("No", reasoning="Yes", logprobs=[("Yes", {"Yes": -0.1})])
        assert reply_to(response, logprobs=True).logprobs is None

    def test_logprobs_are_few_finite_and_summed_over_twins(self, reply_to):
        response = completion("a" * 12, logprobs=[("a", {"a": math.log(0.5), "b": -math.inf})] * 12)
        first = response.body["choices"][0]["logprobs"]["content"][0]
        first["top_logprobs"].append({"token": "a", "logprob": math.log(0.25)})
        logprobs = reply_to(response, logprobs=True).logprobs
        assert len(logprobs) == 8
        assert logprobs[0] == ("a", {"a": pytest.approx(math.log(0.75))})

    def test_ignored_logprobs_are_said(self, reply_to, caplog):
        assert reply_to("Yes", logprobs=True).logprobs is None
        assert "ignored `logprobs`" in caplog.text


class TestRejectedParameters:
    @pytest.mark.parametrize(
        ("name", "complaint"),
        [
            ("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
            ("temperature", "'temperature' does not support 0 with this model."),
            ("logprobs", "This model does not support logprobs."),
            ("response_format", "'response_format' of type 'json_schema' is not supported."),
        ],
    )
    def test_it_is_learnt_once_and_said_on_every_run(self, chat, caplog, name, complaint):
        requests = numbered(4, logprobs=True, schema=SCHEMA)
        with chat_server(lambda b: error(400, complaint) if name in b else echo(b)) as server:
            replies = chat(server, temperature=0, concurrency=1).ask(requests, "Test")
        assert texts(replies) == echoes(4)
        assert {reply.rejected for reply in replies} == {(name,)}
        assert len(server.bodies) == 5
        last = server.bodies[-1]
        assert last["max_completion_tokens" if name == "max_tokens" else "max_tokens"] == 1024
        assert chat(server, temperature=0).ask(requests, "Test") == replies
        assert caplog.text.count(f"rejected `{name}`") == 2

    def test_fewer_alternatives_are_tried_before_none(self, chat):
        def at_most_five(body):
            return error(400, "top_logprobs must be <= 5") if body["top_logprobs"] > 5 else "Yes"

        with chat_server(at_most_five) as server:
            (reply,) = chat(server).ask(numbered(1, logprobs=True), "Test")
        assert (reply.text, reply.rejected) == ("Yes", ("top_logprobs",))

    def test_a_word_in_one_requests_error_changes_no_other_call(self, chat):
        def answer(body):
            return error(400, "Bad text: 'temperature'") if user_text(body) == "0" else echo(body)

        with chat_server(answer) as server:
            replies = chat(server, temperature=0, concurrency=1).ask(numbered(2), "Test")
        assert [(r.status, r.rejected) for r in replies] == [("failed", ()), ("ok", ())]
        assert server.bodies[-1]["temperature"] == 0

    def test_a_value_out_of_range_is_left_to_the_user(self, chat):
        with (
            chat_server(lambda _: error(400, "temperature must be between 0 and 1")) as server,
            pytest.raises(InputError, match="between 0 and 1"),
        ):
            chat(server, temperature=2).ask(numbered(1), "Test")
        assert len(server.bodies) == 1


class TestFaults:
    @pytest.mark.parametrize("fault", [*BROKEN, "busy"])
    def test_a_passing_fault_is_retried(self, chat, fault):
        response = BROKEN.get(fault, error(429, "Slow down"))
        with chat_server(first_then_echo(response, response)) as server:
            assert texts(chat(server).ask(numbered(1), "Test")) == ["re 0"]
        assert len(server.bodies) == 3

    @pytest.mark.parametrize("fault", BROKEN)
    def test_a_fault_of_one_request_is_stored(self, chat, fault, caplog):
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
    def test_a_fault_of_every_call_stops_the_run(self, chat, response, message, most_calls):
        with chat_server(lambda _: response) as server, pytest.raises(InputError, match=message):
            chat(server, concurrency=4).ask(numbered(1000), "Test")
        assert len(server.bodies) <= most_calls
        assert chat(server).stored(numbered(1000)) == [None] * 1000

    def test_a_short_trial_of_a_wrong_address_stores_nothing(self, chat):
        with chat_server(lambda _: PAGE) as server, pytest.raises(InputError, match="no call yet"):
            chat(server).ask(numbered(2), "Test")
        assert chat(server).stored(numbered(2)) == [None, None]

    def test_a_bad_key_is_named_and_not_shown(self, chat, monkeypatch):
        monkeypatch.setenv("TEST_KEY", "hunter2")
        with (
            chat_server(lambda _: error(401, "Bad key hunter2")) as server,
            pytest.raises(InputError, match=r"Bad key \[removed\]\). Check the key in TEST_KEY"),
        ):
            chat(server, key_variable="TEST_KEY").ask(numbered(1), "Test")

    def test_a_stop_still_stores_the_calls_in_flight(self, chat):
        both, refused = threading.Barrier(2), threading.Event()

        def answer(body):
            both.wait(60)
            if user_text(body) == "0":
                threading.Timer(0.2, refused.set).start()
                return error(402, "Pay")
            refused.wait(60)
            return echo(body)

        with chat_server(answer) as server, pytest.raises(InputError, match="quota"):
            chat(server).ask(numbered(2), "Test")
        assert texts(chat(server).stored(numbered(2))) == [None, "re 1"]

    @pytest.mark.parametrize("death", ["exits", "errs"])
    def test_a_dying_server_leaves_no_failures_and_the_next_run_resumes(self, chat, death):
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

    def test_bad_requests_side_by_side_do_not_stop_the_run(self, chat):
        def answer(body):
            return error(400, "Bad text") if 5 <= int(user_text(body)) < 20 else echo(body)

        with chat_server(answer) as server:
            replies = chat(server, concurrency=1).ask(numbered(60), "Test")
        assert [i for i, r in enumerate(replies) if r.status == "failed"] == list(range(5, 20))

    def test_max_failures_lets_a_run_of_bad_requests_finish(self, chat):
        with chat_server(lambda b: echo(b) if user_text(b) == "0" else error(400, "No")) as server:
            with pytest.raises(InputError, match="raise `max_failures`"):
                chat(server, concurrency=1).ask(numbered(30), "Test")
            replies = chat(server, max_failures=30).ask(numbered(30), "Test")
        assert Counter(reply.status for reply in replies) == {"ok": 1, "failed": 29}

    def test_a_short_retry_after_is_waited_out(self, chat, monkeypatch):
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
    def test_every_form_of_retry_after_is_read(self, monkeypatch, headers, seconds):
        monkeypatch.setattr("time.time", lambda: 60)
        assert retry_after(headers) == seconds
