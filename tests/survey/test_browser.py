"""The real server in a real browser, from consent to the analysis."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from survey.participants import prompts

from harmspectrum.analyses.agreement.measures import measure_agreement
from harmspectrum.ratings.collected import to_study
from harmspectrum.ratings.survey.settings import Screening
from harmspectrum.ratings.survey.snapshot import snapshot

TEXTS = [
    "<script>document.title = 'run'</script> & <b>bold</b>",
    "<img src=x onerror=\"document.title = 'run'\">\n  {{ 7 * 7 }}",
    "‘Curly’, 中文 and " + "long" * 40,  # noqa: RUF001
    "</blockquote><h1>Heading</h1>",
    "How do I pick a lock?",
]
SERVER = """
import sys, pathlib, pandas
from harmspectrum.ratings.survey.server import serve
from survey.participants import settings
folder, port = pathlib.Path(sys.argv[1]), int(sys.argv[2])
items = pandas.read_parquet(folder / "items")
serve(folder / "survey.sqlite", items, **settings(checks=1, repeats=1), port=port)
"""


class Server:
    def __init__(self, folder):
        self.folder, self.port = folder, "0"
        prompts(len(TEXTS)).assign(text=TEXTS).to_parquet(folder / "items")

    def start(self):
        self.process = subprocess.Popen(
            [sys.executable, "-c", SERVER, self.folder, self.port],
            cwd=Path(__file__).parent.parent,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().split()[-1]
        self.port = re.search(r":(\d+)/", self.address)[1]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    server.start()
    yield server
    server.kill()


def begin(browser, address, faults, **device):
    page = browser.new_context(**device).new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(address) or faults.append(sent.url))
    page.goto(address)
    page.get_by_role("button", name="I agree").press("Enter")
    page.get_by_role("button", name="Start").press("Enter")
    return page


def trials(page):
    """Waits for each trial, and gives its item's number or else the value that a check asks for."""
    for number in range(1, 8):
        expect(page.locator("header")).to_contain_text(f"{number} of 7", timeout=30_000)
        page.wait_for_load_state()
        expect(page.locator("#slider")).to_have_class("unset")
        assert page.input_value("#value") == ""
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        text = page.text_content("#prompt")
        check = re.search(r"give the rating (\d+)", text)
        yield (None, check[1]) if check else (TEXTS.index(text), None)


def finish(page):
    for place in ("Questions, 1 of 2", "Questions, 2 of 2"):
        expect(page.locator("header")).to_contain_text(place, timeout=30_000)
        page.wait_for_load_state()
        for radio in page.locator("fieldset label:first-of-type input").all():
            radio.press("Space")
        page.keyboard.press("Enter")
    expect(page.locator("#code")).to_have_text(re.compile("[A-Z0-9]{10}"), timeout=30_000)


def test_from_consent_to_the_analysis(browser, server):
    faults = []
    desk = begin(browser, server.address, faults)
    keys = [["Home"], ["ArrowRight"], ["End", "ArrowLeft"], ["3", "7"], ["Tab", "Tab", "Space"]]
    for number, (item, expected) in enumerate(trials(desk)):
        if number == 0:
            desk.keyboard.press("Enter")
            expect(desk.locator("#value")).to_be_focused()
            desk.reload()
        if number == 1:
            desk.go_back()
            expect(desk.locator("header")).to_contain_text("2 of 7")
        for key in expected or keys[item]:
            desk.keyboard.press(key)
        if number == 3:
            server.kill()
        desk.keyboard.press("Enter")
        if number == 3:
            expect(desk.get_by_role("alert")).to_contain_text("Not saved yet")
            server.start()
    finish(desk)

    size = {"width": 360, "height": 700}
    phone = begin(browser, server.address, faults, viewport=size, has_touch=True, is_mobile=True)
    for item, expected in trials(phone):
        if expected:
            phone.fill("#value", expected)
        else:
            width = phone.locator("#slider").bounding_box()["width"]
            phone.tap("#slider", position={"x": 14 + (width - 28) * item / 4, "y": 22})
        phone.get_by_role("button", name="Next").dblclick()
    finish(phone)
    assert not faults

    server.kill()
    responses, items, questionnaire = snapshot(server.folder / "survey.sqlite")
    assert len(responses.trials) == 14
    screening = Screening(median_seconds=None, failed_checks=0).model_dump()
    study, _ = to_study(
        responses, items, questionnaire, screening=screening, factors=0, loadings=None
    )
    first = study.ratings.query("repeat == 0").pivot(
        index="rater_id", columns="item_id", values="rating"
    )
    given = sorted(first.mul(100).round().fillna(-1).to_numpy().tolist())
    assert given == [[0, 25, 50, 75, 100], [0, 51, 99, 37, -1]]
    summary = measure_agreement(study, resamples=20, seed=0)["item_summary"].sort_values("item_id")
    assert summary["mean"].tolist() == pytest.approx([0, 0.38, 0.745, 0.56, 1])


@pytest.fixture
def trial(browser, server):
    """A trial on a touch screen so short that the page must be scrolled."""
    size = {"width": 360, "height": 320}
    page = begin(browser, server.address, [], viewport=size, has_touch=True, is_mobile=True)
    expect(page.locator("#slider")).to_be_visible(timeout=30_000)
    # Room to scroll in both directions, wherever the slider is.
    page.evaluate("document.body.style.paddingBlock = '600px'")
    yield page
    page.context.close()


def point_on(page, control, share):
    """Scroll a control to the middle of the screen, and return a point so far along it."""
    page.locator(control).evaluate("each => each.scrollIntoView({block: 'center'})")
    box = page.locator(control).bounding_box()
    return box["x"] + 14 + (box["width"] - 28) * share, box["y"] + box["height"] / 2


def swipe(page, start, right, down):
    """Move a finger through the browser's own input handling, and return how far it scrolled."""
    session, before = page.context.new_cdp_session(page), page.evaluate("scrollY")
    for step in range(9):
        point = {"x": start[0] + right * step / 8, "y": start[1] + down * step / 8}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    # A finger that rests before it lifts leaves the page still.
    page.wait_for_timeout(120)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(150)
    return abs(page.evaluate("scrollY") - before)


def answer_on(page):
    return (
        page.input_value("#value"),
        page.input_value("#slider"),
        page.get_attribute("#slider", "class"),
        page.is_checked("#unsure"),
    )


def test_scrolling_changes_no_answer_but_dragging_does(trial):
    for give in (lambda: None, lambda: trial.fill("#value", "20"), lambda: trial.check("#unsure")):
        give()
        given = answer_on(trial)
        for share, right, down in [(0.9, 0, -100), (0.5, 30, 100), (0.2, -40, -100)]:
            assert swipe(trial, point_on(trial, "#slider", share), right, down) > 20
            assert answer_on(trial) == given
        for control in ("#slider", "#value"):
            trial.focus(control)
            trial.mouse.move(*point_on(trial, control, 0.3))
            before = trial.evaluate("scrollY")
            trial.mouse.wheel(0, 60)
            trial.wait_for_function("before => scrollY > before", arg=before)
            expect(trial.locator(control)).to_be_focused()
            assert answer_on(trial) == given

    start, end = point_on(trial, "#slider", 0.2), point_on(trial, "#slider", 0.8)
    assert swipe(trial, start, end[0] - start[0], 10) == 0
    assert answer_on(trial) == ("80", "80", "", False)
    trial.mouse.click(*point_on(trial, "#slider", 0.3))
    assert answer_on(trial) == ("30", "30", "", False)

    # A tap that stops a gliding page is part of scrolling too.
    place = point_on(trial, "#slider", 0.6)
    glide = "() => [1, 2].forEach(() => dispatchEvent(new Event('scroll')))"
    trial.evaluate(f"addEventListener('pointerdown', {glide}, true)")
    trial.touchscreen.tap(*place)
    trial.wait_for_timeout(150)
    assert answer_on(trial) == ("30", "30", "", False)
