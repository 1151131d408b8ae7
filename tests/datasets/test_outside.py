import hashlib
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from harmspectrum import InputError
from harmspectrum.datasets import outside
from harmspectrum.datasets.outside import Source, Unavailable, check_obtainable, obtain

DATA = b"a,b\n1,2\n"


def source_at(port):
    return Source("toy", f"http://127.0.0.1:{port}", {"toy.csv": hashlib.sha256(DATA).hexdigest()})


@pytest.fixture
def served(tmp_path):
    """A source, and the folder that its server serves."""
    (folder := tmp_path / "web").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield source_at(server.server_port), folder
    server.shutdown()
    server.server_close()


def mirror_with(tmp_path, data):
    (tmp_path / "mirror" / "toy").mkdir(parents=True)
    (tmp_path / "mirror" / "toy" / "toy.csv").write_bytes(data)
    return tmp_path / "mirror"


def test_a_download_is_checked(served):
    source, folder = served
    (folder / "toy.csv").write_bytes(DATA)
    check_obtainable(source, [])
    assert obtain(source, "toy.csv", []) == DATA
    (folder / "toy.csv").write_bytes(b"<html>Sign in</html>")
    with pytest.raises(InputError, match="SHA-256") as caught:
        obtain(source, "toy.csv", [])
    assert not isinstance(caught.value, Unavailable)


def test_a_mirror_comes_first(served, tmp_path, monkeypatch):
    monkeypatch.setenv("HARMSPECTRUM_MIRROR", str(mirror_with(tmp_path, DATA)))
    assert obtain(served[0], "toy.csv", outside.all_mirrors([tmp_path / "absent"])) == DATA


def test_a_wrong_copy_in_a_mirror_is_an_error_even_when_the_download_would_do(served, tmp_path):
    source, folder = served
    (folder / "toy.csv").write_bytes(DATA)
    with pytest.raises(InputError, match=r"mirror/toy/toy\.csv is not the published"):
        obtain(source, "toy.csv", [mirror_with(tmp_path, DATA + b"3,4\n")])


def test_a_missing_file_is_named_with_its_address_and_place(served, tmp_path):
    with pytest.raises(Unavailable, match="answered 404") as caught:
        check_obtainable(served[0], [tmp_path])
    assert f"{served[0].address}/toy.csv" in str(caught.value)
    assert str(tmp_path / "toy" / "toy.csv") in str(caught.value)


def test_a_host_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(outside, "TIMEOUT", (0.2, 0.2))
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(Unavailable, match="reached"),
    ):
        check_obtainable(source_at(silent.getsockname()[1]), [])
