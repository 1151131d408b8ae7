"""The survey's routes. Addresses are relative, so a proxy may serve them under any prefix."""

import hmac
import re
import secrets
from random import Random

from flask import Flask, make_response, redirect, render_template, request
from werkzeug.wrappers import Response

from harmspectrum.ratings.survey import answers, forms, people, screens
from harmspectrum.ratings.survey.guards import guard
from harmspectrum.ratings.survey.survey import Refusal, Survey

COOKIE_SECONDS = 90 * 24 * 3600


def create_app(survey: Survey, rng: Random) -> Flask:
    app = Flask(__name__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    guard(app)
    routes = _Routes(survey, rng)
    app.get("/")(routes.current)
    app.post("/consent")(routes.consent)
    app.post("/answer")(routes.answer)
    app.get("/later")(routes.later)
    app.get("/withdraw")(routes.confirm_withdrawal)
    app.post("/withdraw")(routes.withdraw)
    app.get("/progress")(routes.progress)
    return app


class _Routes:
    def __init__(self, survey: Survey, rng: Random) -> None:
        self.survey, self.database, self.rng = survey, survey.database, rng
        # Browsers share cookies among ports, so each survey names its own.
        self.cookie = f"survey_{survey.id}"

    def current(self) -> Response:
        if "key" in request.args:
            return self._follow_personal_link(forms.field(request.args, "key"))
        key, arrival = self._key(), forms.arrival(request.args)
        with self.database.transaction() as connection:
            person = people.holder(connection, key)
            if person and arrival.platform_id in (None, person["platform_id"]):
                return _show(screens.current_screen(self.survey, connection, person), key)
        # The key comes before consent, so that a double click on "I agree" makes one person.
        if person or not key:
            key = secrets.token_urlsafe(24)
        self._require_prolific(arrival)
        with self.database.transaction(write=True) as connection:
            if people.holder(connection, key) or people.readmit(connection, key, arrival):
                return self._remember(_onward(), key)
            people.items_on_offer(self.survey, connection, self.rng)
        prolific = {name: forms.field(request.args, name) for name in forms.PROLIFIC}
        return self._remember(_show(screens.consent_screen(self.survey, prolific), key), key)

    def consent(self) -> Response:
        key, arrival = self._sender(), forms.arrival(request.form)
        self._require_prolific(arrival)
        consents, shown = forms.consents(request.form), forms.field(request.form, "consent_id")
        people.enrol(self.survey, key, arrival, consents=consents, shown=shown, rng=self.rng)
        return _onward()

    def answer(self) -> Response:
        answers.save(self.survey, self._sender(), request.form)
        return _onward()

    def later(self) -> Response:
        return self._aside("later.html")

    def confirm_withdrawal(self) -> Response:
        return self._aside("withdraw.html")

    def withdraw(self) -> Response:
        people.withdraw(self.survey, self._sender())
        return _onward()

    def progress(self) -> Response:
        if not _same(forms.field(request.args, "key"), self.survey.secret):
            raise Refusal(403, "This page is private", "Use the address that the server printed.")
        with self.database.transaction() as connection:
            screen = screens.progress_screen(self.survey, connection)
        return _show(screen, "")

    def _aside(self, template: str) -> Response:
        key = self._key()
        with self.database.transaction() as connection:
            person = people.holder(connection, key)
        if person is None or person["state"] not in ("started", "finished"):
            return _onward()
        return _show((template, {"key": key}), key)

    def _follow_personal_link(self, key: str) -> Response:
        with self.database.transaction() as connection:
            if people.holder(connection, key):
                return self._remember(_onward(), key)
        raise Refusal(403, "This personal link is not known", "Check that you copied all of it.")

    def _require_prolific(self, arrival: people.Arrival) -> None:
        if self.survey.codes.get("completed") and not arrival.platform_id:
            raise Refusal(
                400,
                "Please come from Prolific",
                "This link has no PROLIFIC_PID. Open the study from its page on Prolific.",
            )

    def _key(self) -> str:
        key = request.cookies.get(self.cookie, "")
        return key if re.fullmatch(r"[A-Za-z0-9_-]{32}", key) else ""

    def _sender(self) -> str:
        """Return the browser's key, unless the form is another site's or an earlier person's."""
        key = self._key()
        if not key or not _same(forms.field(request.form, "proof"), _proof(key)):
            raise Refusal(
                403,
                "This page was not opened in this browser",
                "Nothing was saved. Allow cookies for this site, and open the study's link again.",
            )
        return key

    def _remember(self, response: Response, key: str) -> Response:
        # Anyone can send this header, but all that it can do is make their own cookie stricter.
        https = request.is_secure or request.headers.get("X-Forwarded-Proto", "")[:5] == "https"
        response.set_cookie(
            self.cookie, key, COOKIE_SECONDS, path=None, secure=https, httponly=True, samesite="Lax"
        )
        return response


def _show(screen: screens.Screen, key: str) -> Response:
    template, values = screen
    return make_response(render_template(template, proof=_proof(key), **values))


def _onward() -> Response:
    return redirect("./", 303)


def _proof(key: str) -> str:
    return people.digest(f"form {key}")


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(), wanted.encode())
