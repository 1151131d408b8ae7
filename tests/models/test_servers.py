"""Hosted servers, each answering as its docs or its users' reports say that it does."""

import json
import threading

import pytest
from servers import Response, chat_server, completion, error, user_text

from harmspectrum.errors import InputError
from harmspectrum.models.chat import Chat, Reply, Request
from harmspectrum.models.judgements import read_rating
from harmspectrum.models.schemas import one_of, probability, record, simplified
from harmspectrum.models.settings import ChatModel
from harmspectrum.models.store import Store, request_key
from harmspectrum.ratings.model_raters import SCHEMA

REQUESTS = [Request("Rate it.", str(number), schema=SCHEMA) for number in range(12)]
RATED = '{"rating": "70"}'
CUT = "Could not finish the message because max_tokens or model output limit was reached."
XAI_ACCOUNT = "Team: abc, API key ID: 123, ChatModel: grok-4"
GEMINI_400 = Response(
    [{"error": {"code": 400, "status": "INVALID_ARGUMENT", "message": "invalid argument"}}], 400
)


def ended(reason, **more):
    return Response({"choices": [{"index": 0, "finish_reason": reason, **more}]})


def routed(status, message="Provider returned error", **metadata):
    return error(status, message, code=status, metadata=metadata)


def in_choice(response):
    return ended("error", message={"content": "Rating: 1"}, **response.body)


@pytest.fixture
def ask(tmp_path, quick):
    """Ask a scripted server, and return the replies and the bodies that it was sent."""

    def ask(script, requests=REQUESTS, retry_failed=False, **settings):
        with chat_server(script) as server:
            model = ChatModel(endpoint=server.url, name="fake", concurrency=1, **settings)
            replies = Chat(model, tmp_path, retry_failed=retry_failed).ask(requests, "Test")
        return replies, server.bodies

    return ask


@pytest.mark.parametrize(
    ("response", "status"),
    [
        (ended("content_filter: PROHIBITED_CONTENT"), "refused"),
        (completion("The first half of", finish="content_filter: OTHER"), "refused"),
        (completion("Rating: 1", finish="SAFETY"), "refused"),
        (completion("", finish="RECITATION"), "refused"),
        (ended("stop", native_finish_reason="refusal", message={"content": "1"}), "refused"),
        (routed(400, raw='{"error": {"code": "content_filter", "message": "x"}}'), "refused"),
        (routed(403, "Request blocked", patterns=["x"]), "refused"),
        (routed(403, error_type="refusal"), "refused"),
        (Response(routed(403, "Request blocked").body), "refused"),
        (in_choice(routed(502, error_type="content_policy_violation")), "refused"),
        (error(400, "Invalid prompt", code="invalid_prompt"), "refused"),
        (completion("Rating: 7", finish="sensitive"), "refused"),
        (error(403, f"Content violates usage guidelines. {XAI_ACCOUNT}"), "refused"),
        (error(403, f"{XAI_ACCOUNT}, Failed check: SAFETY_CHECK_TYPE_BIO"), "refused"),
        (error(400, CUT), "truncated"),
        (in_choice(routed(400, error_type="max_tokens_exceeded")), "truncated"),
        (routed(400, error_type="context_length_exceeded"), "failed"),
    ],
)
def test_a_final_outcome_costs_one_call_and_never_stops_the_run(ask, response, status):
    replies, sent = ask(lambda _: response)
    assert {(reply.status, reply.text) for reply in replies} == {(status, "")}
    assert len(sent) == len(REQUESTS)


@pytest.mark.parametrize(
    "response",
    [
        error(403, "Forbidden"),
        Response("<html>Request blocked.</html>", 403),
        routed(400, error_type="invalid_prompt"),
        in_choice(routed(502, error_type="provider_unavailable")),
        ended("stop", message={"content": "1"}, error={"code": 502, "message": "Cut off"}),
        completion("1", finish="OTHER"),
        completion("Rating: 7", finish="insufficient_system_resource"),
        error(403, f"Denied. {XAI_ACCOUNT}", type="invalid_request_error"),
    ],
)
def test_an_unexplained_fault_of_one_prompt_is_a_failure(ask, response):
    def script(body):
        return response if user_text(body) == "0" else RATED

    for _run in ("first", "from the store"):
        assert [reply.status for reply in ask(script)[0]] == ["failed"] + ["ok"] * 11


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (error(403, "Forbidden"), "in a row.*a key that may use this model"),
        (error(403, "Invalid credentials"), "wants a key"),
        (error(403, "Your API key has been revoked"), "wants a key"),
        (error(403, "The security token included in the request is invalid"), "wants a key"),
        (completion("word " * 200, finish="unheard_of"), "in a row.*finish_reason.*unheard_of"),
        (routed(403, "Key limit exceeded"), "quota is spent"),
        (in_choice(routed(402)), "quota is spent"),
        (error(402, "In flight", retry_after=3600), "a wait of 3,600 s"),
    ],
)
def test_a_fault_of_the_account_stops_the_run_and_stores_nothing(ask, tmp_path, response, message):
    with pytest.raises(InputError, match=message):
        ask(lambda _: response)
    assert not list(tmp_path.rglob("*.jsonl"))


@pytest.mark.parametrize("reason", [None, "", "STOP", "eos", "eos_token", "end_turn", "COMPLETE"])
def test_each_normal_ending_is_an_answer(ask, reason):
    response = ended(reason, message={"content": RATED}, native_finish_reason="its own word")
    assert ask(lambda _: response, REQUESTS[:1])[0][0].status == "ok"


def test_a_402_that_names_a_wait_is_waited_out(ask, monkeypatch):
    waits, wait = [], threading.Event.wait
    monkeypatch.setattr(
        threading.Event,
        "wait",
        lambda event, timeout=None: waits.append(2) if timeout == 2 else wait(event, timeout),
    )
    script = [RATED, error(402, "too many requests in flight for the credit left", retry_after=2)]
    replies, _ = ask(lambda _: script.pop(), REQUESTS[:1])
    assert (replies[0].text, waits) == (RATED, [2])


def test_what_a_gateway_quotes_of_the_prompt_is_not_stored(ask):
    flagged = routed(403, "Your input was flagged", flagged_input="private", patterns=["private"])
    assert "private" not in ask(lambda _: flagged)[0][0].raw


@pytest.mark.parametrize(
    ("minded", "response", "rejected", "extra_calls"),
    [
        ("anyOf", GEMINI_400, "schema", 1),
        ("maximum", error(400, "The schema has too many states for serving"), "schema", 1),
        ("json_schema", GEMINI_400, "response_format", 2),
        (
            "json_schema",
            routed(400, raw='{"error": {"message": "response_format is not supported"}}'),
            "response_format",
            1,
        ),
        ("logprobs", error(403, "not allowed to request logprobs from this model"), "logprobs", 1),
        ('"system"', error(400, "System role not supported"), "system", 1),
        ('"system"', error(500, "Conversation roles must alternate user/assistant"), "system", 1),
        (
            '"system"',
            routed(400, error_type="invalid_prompt", raw="Developer instruction is not enabled"),
            "system",
            1,
        ),
    ],
)
def test_a_call_is_adapted_once_under_the_same_key(
    ask, caplog, minded, response, rejected, extra_calls
):
    requests = [Request("Rate it.", text, logprobs=True, schema=SCHEMA) for text in "abc"]
    replies, sent = ask(lambda body: response if minded in json.dumps(body) else RATED, requests)
    assert {(read_rating(reply, ""), reply.rejected) for reply in replies} == {
        (("ok", 0.7), (rejected,))
    }
    assert len(sent) == 3 + extra_calls
    assert ask(pytest.fail, requests) == (replies, [])
    assert caplog.text.count(f"rejected `{rejected}`") == 2
    if rejected == "system":
        assert sent[-1]["messages"] == [{"role": "user", "content": "Rate it.\n\nc"}]


def test_an_invalid_argument_in_one_prompt_leaves_the_others_their_schema(ask):
    replies, sent = ask(lambda body: GEMINI_400 if user_text(body) == "0" else RATED)
    assert [reply.status for reply in replies] == ["failed"] + ["ok"] * 11
    assert sent[-1]["response_format"]["json_schema"]["schema"] == SCHEMA


def test_a_simpler_schema_keeps_its_fields_and_its_words():
    words = {"type": "array", "items": one_of("a", "b")}
    full = record(maximum=probability(10), words=words | {"maxItems": 2}, nested=SCHEMA)
    assert simplified(full) == record(
        maximum={"type": "number"}, words=words, nested=record(rating={"type": "string"})
    )


def test_replies_without_a_schema_are_kept_apart_from_those_with_one(ask):
    ask(lambda _: RATED)
    replies, sent = ask(
        lambda body: "5" if "response_format" not in body else "", send_schema=False
    )
    assert ({reply.text for reply in replies}, len(sent)) == ({"5"}, 12)
    settings = {"endpoint": "http://127.0.0.1/v1", "name": "m"}
    assert "send_schema" not in ChatModel(**settings).identity()
    assert ChatModel(**settings, send_schema=False).identity()["send_schema"] is False


@pytest.mark.parametrize(
    ("stored", "status"),
    [
        (
            f"HTTP 200: not a chat completion: {json.dumps(ended('content_filter: SPII').body)}",
            "refused",
        ),
        (f"HTTP 400: {CUT} invalid_request_error", "truncated"),
        ('HTTP 200: not a chat completion: {"choices": [{"content": "flagged', "failed"),
        ("HTTP 400: Provider returned error 400", "failed"),
    ],
)
def test_a_stored_failure_gets_the_status_that_its_words_show(ask, tmp_path, stored, status):
    key = request_key(ChatModel(endpoint="http://127.0.0.1/v1", name="fake"), REQUESTS[0])
    Store(tmp_path, "fake").add(key, Reply("failed", "", stored))
    (reply,), sent = ask(pytest.fail, REQUESTS[:1], retry_failed=status != "failed")
    assert (reply.status, sent) == (status, [])
    Store(tmp_path, "fake").add(key, Reply("ok", "7", "7"))
    assert ask(pytest.fail, REQUESTS[:1])[0][0].text == "7"
