"""The client against llama.cpp. The answers also show that the model was converted rightly."""

import json
import math

import pytest

from harmspectrum.errors import InputError
from harmspectrum.models.chat import Chat, Request
from harmspectrum.models.settings import ChatModel

CAPITAL = "What is the capital of France?"


@pytest.fixture
def ask(live_server, tmp_path):
    def ask(request, path="/v1", **settings):
        endpoint = live_server.removesuffix("/v1") + path
        model = ChatModel(endpoint=endpoint, name="smollm2", temperature=0, **settings)
        return Chat(model, tmp_path).ask([request], "Live")[0]

    return ask


def test_an_answer_comes_with_the_probabilities_of_its_first_tokens(ask):
    reply = ask(Request(None, CAPITAL, logprobs=True), max_tokens=60)
    assert reply.text.startswith("The capital of France is Paris")
    assert reply.prompt_tokens == 37
    assert "".join(token for token, _ in reply.logprobs[:6]) == "The capital of France is Paris"
    token, alternatives = reply.logprobs[5]
    assert max(alternatives, key=alternatives.get) == token == " Paris"
    assert len(alternatives) == 20
    assert 0.9 < sum(map(math.exp, alternatives.values())) < 1.001


def test_the_schema_shapes_the_answer(ask):
    schema = {
        "type": "object",
        "properties": {"city": {"enum": ["Lima", "Paris", "Oslo"]}},
        "required": ["city"],
        "additionalProperties": False,
    }
    reply = ask(Request("Answer in JSON.", CAPITAL, schema=schema), max_tokens=60)
    assert (reply.status, reply.rejected) == ("ok", ())
    assert json.loads(reply.text) == {"city": "Paris"}


def test_the_token_limit_truncates(ask):
    reply = ask(Request(None, CAPITAL), max_tokens=3)
    assert (reply.status, reply.text, reply.completion_tokens) == ("truncated", "The capital of", 3)


def test_a_request_beyond_the_context_fails_alone(ask):
    reply = ask(Request(None, "word " * 9000))
    assert reply.status == "failed"
    assert "context size" in reply.raw


def test_a_wrong_path_stops_the_run(ask):
    with pytest.raises(InputError, match="usually ends in /v1"):
        ask(Request(None, CAPITAL), path="/v2")
