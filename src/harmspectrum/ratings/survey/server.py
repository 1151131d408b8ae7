"""Serving the survey."""

import logging
import signal
import socket
import threading
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from random import Random
from typing import Any

import pandas as pd
from waitress.server import create_server

from harmspectrum.errors import InputError
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.survey.app import create_app
from harmspectrum.ratings.survey.forms import PROLIFIC
from harmspectrum.ratings.survey.guards import MOST_BYTES
from harmspectrum.ratings.survey.survey import Survey, open_survey


def serve(
    database: Path,
    items: pd.DataFrame,
    *,
    consent: str,
    questionnaire: Questionnaire,
    design: Mapping[str, Any],
    codes: Mapping[str, str | None],
    most_failed_checks: int | None,
    host: str = "127.0.0.1",
    port: int = 8000,
) -> None:
    """Print the addresses and serve until interrupted. Port 0 takes any free port."""
    with _listen(host, port) as listener:
        survey = open_survey(
            database,
            items,
            consent=consent,
            questionnaire=questionnaire,
            design=design,
            codes=codes,
            most_failed_checks=most_failed_checks,
        )
        with closing(survey.database):
            _run(survey, listener, host)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. If the port is in use, stop the "
            "program that has it or choose another with --port."
        ) from None


def _run(survey: Survey, listener: socket.socket, host: str) -> None:
    # Waitress's messages can name a client's address. Flask reports our own faults without it.
    logging.getLogger("waitress").setLevel(logging.CRITICAL + 1)
    server = create_server(
        create_app(survey, Random()),
        sockets=[listener],
        # A browser keeps several connections open, and `select` stops at 1,024 files.
        connection_limit=900,
        asyncore_use_poll=True,
        channel_timeout=30,
        # Above the application's limit, so that a near miss gets its friendlier page.
        max_request_body_size=16 * MOST_BYTES,
        max_request_header_size=MOST_BYTES,
        clear_untrusted_proxy_headers=False,
    )
    if threading.current_thread() is threading.main_thread():
        # Stop as on Ctrl-C, which folds the write-ahead log into the database.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    base = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    query = "?" + "&".join(f"{name}={{{{%{name}%}}}}" for name in PROLIFIC)
    print(f"Participants: {base}{query if survey.codes.get('completed') else ''}")
    print(f"Progress (keep it private): {base}progress?key={survey.secret}")
    print(f"Answers are saved in {survey.database.path}. Stop with Ctrl-C.", flush=True)
    server.run()
