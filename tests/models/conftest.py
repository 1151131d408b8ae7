"""A client for a scripted server."""

import os
import ssl

import pytest

from harmspectrum.models import endpoint
from harmspectrum.models.chat import Chat
from harmspectrum.models.settings import ChatModel


@pytest.fixture
def quick(monkeypatch):
    """Skip the waits between tries, the waits for the disk, and certificates that go unused."""
    monkeypatch.setattr(endpoint, "FIRST_WAIT", 0)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(ssl.SSLContext, "load_verify_locations", lambda *_, **__: None)


@pytest.fixture
def chat(tmp_path, quick):
    def build(server, *, retry_failed=False, allow=None, **settings):
        model = ChatModel(**{"endpoint": server.url, "name": "fake", **settings})
        return Chat(model, tmp_path / "store", retry_failed=retry_failed, allow=allow)

    return build
