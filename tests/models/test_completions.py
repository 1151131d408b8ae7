"""The status, answer and token probabilities that a server's response becomes."""

import logging
import math

import pytest
from servers import Response, chat_server, completion, error

from harmspectrum.models.chat import Request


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
def test_status_and_answer(reply_to, response, status, text):
    reply = reply_to(response)
    assert (reply.status, reply.text) == (status, text)


def test_the_thinking_and_the_tokens_are_kept(reply_to):
    reply = reply_to(completion("7", reasoning="90?"))
    assert reply.raw == "<think>90?</think>\n7"
    assert (reply.prompt_tokens, reply.completion_tokens, reply.logprobs) == (10, 5, None)


def test_a_missing_token_count_is_not_zero(reply_to, caplog):
    caplog.set_level(logging.INFO)
    assert reply_to(Response({"choices": [{"message": {"content": "7"}}]})).prompt_tokens is None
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
def test_logprobs_begin_at_the_answer(reply_to, message, before):
    verdict = ("No", {"No": -0.1, "Yes": -2.4})
    tokens = [*((token, {token: -9.0}) for token in before), verdict]
    reply = reply_to(completion(**message, logprobs=tokens), logprobs=True)
    assert reply.logprobs == (verdict,)


def test_logprobs_of_the_thinking_alone_are_dropped(reply_to):
    response = completion("No", reasoning="Yes", logprobs=[("Yes", {"Yes": -0.1})])
    assert reply_to(response, logprobs=True).logprobs is None


def test_logprobs_are_few_finite_and_summed_over_twins(reply_to):
    response = completion("a" * 12, logprobs=[("a", {"a": math.log(0.5), "b": -math.inf})] * 12)
    first = response.body["choices"][0]["logprobs"]["content"][0]
    first["top_logprobs"].append({"token": "a", "logprob": math.log(0.25)})
    logprobs = reply_to(response, logprobs=True).logprobs
    assert len(logprobs) == 8
    assert logprobs[0] == ("a", {"a": pytest.approx(math.log(0.75))})


def test_ignored_logprobs_are_said(reply_to, caplog):
    assert reply_to("Yes", logprobs=True).logprobs is None
    assert "ignored `logprobs`" in caplog.text
