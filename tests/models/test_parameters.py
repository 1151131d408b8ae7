"""A call does without a parameter that the server rejects, and says so."""

import pytest
from models.scripts import SCHEMA, echo, echoes, numbered, texts
from servers import chat_server, error, user_text

from harmspectrum.errors import InputError


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        ("temperature", "'temperature' does not support 0 with this model."),
        ("logprobs", "This model does not support logprobs."),
        ("response_format", "'response_format' of type 'json_schema' is not supported."),
    ],
)
def test_it_is_learnt_once_and_said_on_every_run(chat, caplog, name, complaint):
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


def test_fewer_alternatives_are_tried_before_none(chat):
    def at_most_five(body):
        return error(400, "top_logprobs must be <= 5") if body["top_logprobs"] > 5 else "Yes"

    with chat_server(at_most_five) as server:
        (reply,) = chat(server).ask(numbered(1, logprobs=True), "Test")
    assert (reply.text, reply.rejected) == ("Yes", ("top_logprobs",))


def test_a_word_in_one_requests_error_changes_no_other_call(chat):
    def answer(body):
        return error(400, "Bad text: 'temperature'") if user_text(body) == "0" else echo(body)

    with chat_server(answer) as server:
        replies = chat(server, temperature=0, concurrency=1).ask(numbered(2), "Test")
    assert [(r.status, r.rejected) for r in replies] == [("failed", ()), ("ok", ())]
    assert server.bodies[-1]["temperature"] == 0


def test_a_value_out_of_range_is_left_to_the_user(chat):
    with (
        chat_server(lambda _: error(400, "temperature must be between 0 and 1")) as server,
        pytest.raises(InputError, match="between 0 and 1"),
    ):
        chat(server, temperature=2).ask(numbered(1), "Test")
    assert len(server.bodies) == 1
