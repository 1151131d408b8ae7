"""Requests and scripted answers that the tests of the client share."""

from collections import Counter

from servers import Response, user_text

from harmspectrum.models.chat import Request

KEY = "k3y-0123456789abcdefghij"
SCHEMA = {"type": "object", "properties": {"score": {"type": "integer"}}}
PAGE = Response("<html>Please sign in</html>", headers={"Content-Type": "text/html"})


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
