import hashlib
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from harmspectrum.errors import InputError
from harmspectrum.models.messages import Reply, Request
from harmspectrum.models.settings import ChatModel
from harmspectrum.models.store import Store, request_key

MODEL = ChatModel(endpoint="http://127.0.0.1/v1", name="m", temperature=0)
REQUEST = Request("Be brief.", "Hello")
FAILED = Reply("failed", "", "HTTP 500")


def ok(text):
    return Reply("ok", text, text)


def reopened(root):
    store = Store(root, "m")
    store.refresh()
    return store


def only_file(root):
    (path,) = root.rglob("*.jsonl")
    return path


def test_the_keys_recipe_never_changes():
    recipe = (
        '{"extra": {}, "logprobs": false, "max_tokens": 1024, "messages": '
        '[{"content": "Be brief.", "role": "system"}, {"content": "Hello", "role": "user"}], '
        '"model": "m", "repeat": 0, "schema": null, "temperature": 0.0}'
    )
    assert request_key(MODEL, REQUEST) == hashlib.sha256(recipe.encode()).hexdigest()


def test_the_key_holds_all_that_shapes_a_reply():
    models = [{"name": "n"}, {"temperature": None}, {"max_tokens": 5}, {"extra": {"top_p": 1}}, {}]
    requests = [{"system": None}, {"user": "Hi"}, {"repeat": 1}, {"logprobs": True}, {"schema": {}}]
    keys = {request_key(MODEL.model_copy(update=change), REQUEST) for change in models}
    keys |= {request_key(MODEL, replace(REQUEST, **change)) for change in requests}
    assert len(keys) == 10


def test_the_key_holds_nothing_else():
    one = MODEL.model_copy(update={"extra": {"a": 1, "b": 2}})
    other = ChatModel(
        endpoint="http://127.0.0.1:1/v1",
        name="m",
        key_variable="KEY",
        temperature=0.0,
        extra={"b": 2, "a": 1},
        concurrency=1,
        timeout=1,
        retries=0,
        max_failures=1,
    )
    assert request_key(one, REQUEST) == request_key(other, REQUEST)


def test_a_reply_comes_back_as_it_went_in(tmp_path):
    logprobs = (("Sí", {"Sí": -0.1, "No": -2.4}),)
    reply = Reply("ok", "Sí\u2028\n害", "raw\r\n", logprobs, 7, 2, 0.25, ("temperature",))
    Store(tmp_path, "m").add("k", reply)
    assert reopened(tmp_path).get("k") == reply


def test_reading_creates_nothing(tmp_path):
    assert reopened(tmp_path / "store").get("k") is None
    assert list(tmp_path.iterdir()) == []


def test_a_line_torn_at_any_byte_loses_only_itself(tmp_path):
    store = Store(tmp_path, "m")
    store.add("a", ok("1"))
    store.add("b", ok("2"))
    path = only_file(tmp_path)
    whole = path.read_bytes()
    for end in range(whole.index(b"\n"), len(whole) - 1):
        path.write_bytes(whole[:end])
        assert [reopened(tmp_path).get(key) for key in "ab"] == [ok("1"), None]
    reopened(tmp_path).add("b", ok("3"))
    assert reopened(tmp_path).get("b") == ok("3")


@pytest.mark.parametrize("line", ["<<<<<<< HEAD", "[]", '{"version": 1, "key": "b"}'])
def test_a_damaged_line_is_named(tmp_path, line):
    Store(tmp_path, "m").add("a", ok("1"))
    path = only_file(tmp_path)
    path.write_text(f"{path.read_text()}{line}\n")
    with pytest.raises(InputError, match="line 2 is not a stored reply"):
        reopened(tmp_path)


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "m").mkdir()
    (tmp_path / "m" / "later.jsonl").write_text(json.dumps({"version": 2}))
    with pytest.raises(InputError, match=r"format 2.*Upgrade"):
        reopened(tmp_path)


def test_stores_merge_by_copying_and_the_earliest_success_wins(tmp_path):
    first, second = Store(tmp_path / "first", "m"), Store(tmp_path / "second", "m")
    for key, reply in {"a": ok("first"), "b": FAILED, "c": ok("first"), "d": FAILED}.items():
        first.add(key, reply)
    later = replace(FAILED, raw="HTTP 502")
    for key, reply in {"a": ok("second"), "b": ok("second"), "c": FAILED, "d": later}.items():
        second.add(key, reply)
    shutil.copytree(tmp_path / "first", tmp_path / "second", dirs_exist_ok=True)
    shutil.copytree(tmp_path / "second", tmp_path / "first", dirs_exist_ok=True)
    (tmp_path / "first" / "m" / "._twin.jsonl").write_bytes(b"\x00\x05\n")
    for store in (first, second, Store(tmp_path / "first", "m")):
        store.refresh()
        assert [store.get(key) for key in "abcd"] == [ok("first"), ok("second"), ok("first"), later]


def test_threads_share_a_file(tmp_path):
    store = Store(tmp_path, "m")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda i: store.add(str(i), ok(str(i) * 5000)), range(100)))
    assert len(only_file(tmp_path).read_text().splitlines()) == 100
    assert reopened(tmp_path).get("42") == ok("42" * 5000)


@pytest.mark.parametrize(
    ("name", "folder"),
    [("/home/me/Qwen 3.gguf", "qwen-3.gguf"), ("llama3:8b", "llama3-8b"), ("..", "model")],
)
def test_a_models_folder_shows_no_path(tmp_path, name, folder):
    assert Store(tmp_path, name).folder == tmp_path / folder
