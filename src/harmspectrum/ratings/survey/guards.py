"""What holds for every request: its limits, the reply's headers, and refusals in plain words."""

import sqlite3

from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException

from harmspectrum.ratings.survey.survey import Refusal

MOST_BYTES = 64 * 1024
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
ADVICE = {
    404: "There is no page at this address.",
    405: "This address cannot be opened in that way.",
    413: f"A request may hold at most {MOST_BYTES // 1024} KB. Nothing was saved.",
}


def guard(app: Flask) -> None:
    app.config.update(MAX_CONTENT_LENGTH=MOST_BYTES, SEND_FILE_MAX_AGE_DEFAULT=3600)

    @app.before_request
    def require_form() -> None:
        if request.method == "POST" and request.mimetype != "application/x-www-form-urlencoded":
            raise Refusal(415, "That is not one of the study's forms", "Nothing was saved.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        if request.endpoint != "static":
            # "Back" then fetches the current page instead of showing an answered one.
            response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(Refusal)
    def refuse(refusal: Refusal) -> tuple[str, int]:
        return render_template("refusal.html", refusal=refusal), refusal.status

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[str, int]:
        status = error.code or 500
        return refuse(Refusal(status, error.name, ADVICE.get(status, "Please try again.")))

    @app.errorhandler(sqlite3.DatabaseError)
    def apologise(error: sqlite3.DatabaseError) -> tuple[str, int]:
        app.logger.error("The survey's database failed: %s", error)
        if isinstance(error, sqlite3.OperationalError):
            advice = "Your earlier answers are safe. Please reload this page in a moment."
        else:
            app.logger.error("It may be damaged. Restart the server, which checks the whole file.")
            advice = "Please tell the researcher, and come back later."
        return refuse(Refusal(503, "That could not be saved just now", advice))
