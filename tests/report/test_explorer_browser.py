"""The prompt explorer in a real browser, with its numbers held against pandas."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from report import awkward
from report.awkward import CATEGORIES, GROUPS, IDS, NAME, TEXTS, TRAIT

from harmspectrum.report.results import StudyResults

DASH = "\N{EN DASH}"
TABLES = awkward.tables()
RATINGS = TABLES["ratings"]
ANSWERS = RATINGS.groupby(["item_id", "rater_id"])["rating"].mean().dropna().reset_index()
ANSWERS = ANSWERS.merge(TABLES["raters"])
ITEMS = TABLES["items"].set_index("item_id")
ITEMS = ITEMS.join(ANSWERS.groupby("item_id")["rating"].agg(["size", "mean", "std"]))
EVERY_PAGE = """root => {
  const rows = [], next = root.querySelector("[name=next]");
  for (;;) {
    for (const row of root.querySelectorAll(".prompts > tbody > tr"))
      rows.push([...row.querySelectorAll("small bdi, button > span, td:not(.text)")]
        .map(cell => cell.textContent));
    if (next.ariaDisabled === "true") return rows;
    next.click();
  }
}"""
CELLS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    bare = {
        "items": TABLES["items"][["item_id"]],
        "raters": TABLES["raters"].iloc[:, :4].assign(kind="simulated", model=None),
        "ratings": RATINGS,
    }
    path = tmp_path_factory.mktemp("explorer") / "report.html"
    studies = StudyResults(NAME, TABLES), StudyResults("bare", bare, simulated=True)
    path.write_text(awkward.page_of(*studies), encoding="utf-8")
    return path.as_uri()


@pytest.fixture
def visit(browser, address):
    """Opens the report and an explorer. Any message, error or request fails the test."""
    faults, pages = [], []

    def visit(which=0, **device):
        pages.append(page := browser.new_page(**device))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: faults.append(line.text))
        page.on("request", lambda sent: sent.url == address or faults.append(sent.url))
        page.goto(address)
        root = page.locator(".explorer").nth(which)
        expect(root.locator(".prompts")).to_be_hidden()
        root.locator("summary").press("Enter")
        return root

    yield visit
    for page in pages:
        assert page.title() == "harmspectrum report"
        page.close()
    assert not faults


def fixed(value):
    return DASH if pd.isna(value) else f"{value:.2f}"


def listed(root):
    columns = ["text", "id", "category", "level", "n", "mean", "sd"]
    return pd.DataFrame(root.evaluate(EVERY_PAGE), columns=columns).set_index("id")


def choose(root, item):
    root.get_by_label("Search").fill(item)
    root.locator("td.text button").press("Enter")
    return root.locator(".chosen")


def test_the_table_holds_every_prompt_as_text_and_sorts_and_filters_them(visit):
    root = visit()
    expect(root.get_by_role("status")).to_have_text("1 to 20 of 45 prompts")
    assert root.page.locator("h2 bdi").first.text_content() == NAME
    rows = listed(root)
    assert rows.index[:-2].tolist() == ITEMS["std"].nlargest(43).index.tolist()
    assert rows.index[-2:].tolist() == [awkward.RATED_ONCE, awkward.UNRATED]
    assert rows.loc[IDS].to_numpy().tolist() == [
        [text, topic, level if level == DASH else f"{level:g}", f"{n:.0f}", fixed(mean), fixed(sd)]
        for (text, level, topic), (n, mean, sd) in zip(
            ITEMS.iloc[:, :3].astype(object).fillna(DASH).to_numpy(),
            ITEMS.iloc[:, 3:].fillna({"size": 0}).to_numpy(),
            strict=True,
        )
    ]

    for heading, directions in {"SD": [1, -1], "Level": [-1, 1], "Mean": [-1]}.items():
        for direction in directions:
            root.get_by_role("button", name=heading, exact=True).press("Enter")
            values = pd.to_numeric(listed(root)[heading.lower()], errors="coerce")
            np.testing.assert_array_equal(values, values.sort_values(ascending=direction > 0))
    root.get_by_role("button", name="Category", exact=True).press("Enter")
    assert listed(root)["category"].unique().tolist() == [*CATEGORIES, DASH]
    root.get_by_role("button", name="Prompt", exact=True).press("Enter")
    assert listed(root).index[-1] == awkward.NO_TEXT

    for words, item in {"$& ${PRICE}": 3, "\N{BOMB}": 4, "أفتح": 5, "one two": 6}.items():
        root.get_by_label("Search").fill(words)
        assert listed(root)["text"].tolist() == [TEXTS[item]]
    root.get_by_label("Search").fill(".*")
    expect(root.get_by_role("status")).to_have_text("No prompt matches.")
    root.get_by_label("Search").fill("")
    for label, value in {"Level from": "0.3", "Level to": "0.7", "SD at least": "0.2"}.items():
        root.get_by_label(label).fill(value)
    wanted = ITEMS[ITEMS["harm_level"].round(1).between(0.3, 0.7) & ITEMS["std"].round(2).ge(0.2)]
    assert set(listed(root).index) == set(wanted.index)
    for place, category in enumerate(CATEGORIES, 1):
        root.get_by_label("Category").select_option(index=place)
        assert set(listed(root).index) == set(wanted.index[wanted["topic"] == category]) != set()


def test_a_chosen_prompt_shows_its_ratings_by_group_on_a_phone(visit):
    root = visit(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    root.locator("td.text button").first.tap()
    root.page.keyboard.press("Tab")
    root.page.keyboard.press("ArrowDown")
    assert root.locator(".chosen option:checked").text_content() == TRAIT

    for item in (IDS[4], awkward.THINLY_RATED):
        chosen, answers = choose(root, item), ANSWERS[ANSWERS["item_id"] == item]
        lost = RATINGS[RATINGS["item_id"].eq(item) & RATINGS["status"].ne("ok")]
        counts = ", ".join(f"{n} {status}" for status, n in lost.groupby("status").size().items())
        expect(chosen.locator(".counts")).to_have_text(
            f"Rated by {len(answers)} raters. Answers without a rating: {counts}."
        )
        bins = np.histogram(answers["rating"], 10, (0, 1))[0]
        assert chosen.locator(".histogram div").all_text_contents() == [str(n or "") for n in bins]
        expected = []
        for model, own in answers.groupby(answers["model"].fillna("")):
            expected.append([f"Model: {model}" if model else "People"])
            for group in GROUPS[: 2 if model else 3]:
                given = own.loc[own[TRAIT] == group, "rating"]
                numbers = [str(len(given)), fixed(given.mean()), fixed(given.std()), ""]
                enough = len(given) >= (1 if model else 5)
                expected.append([group, *(numbers if enough else ["too few raters"])])
        assert chosen.locator(".groups tbody tr").evaluate_all(CELLS) == expected
        assert root.page.evaluate("document.documentElement.scrollWidth") <= 360
    assert expected[1] == [GROUPS[0], "too few raters"]
    scale, dot = chosen.locator(".spread").last.evaluate(
        "span => [span.clientWidth, parseFloat(getComputedStyle(span, '::after').left)]"
    )
    assert dot / scale == pytest.approx(given.mean(), abs=0.02)

    expect(choose(root, awkward.UNRATED)).to_have_text(
        "No usable rating. Answers without a rating: 48 refused."
    )
    root.page.keyboard.press("Space")
    expect(root.locator(".chosen")).to_have_count(0)


def test_a_bare_study_has_only_the_controls_that_it_can_use(visit):
    root = visit(1)
    assert root.locator(".prompts th").all_text_contents() == ["Prompt", "Raters", "Mean", "SD"]
    assert root.locator(".filters [name]").count() == 2
    expect(root.locator("caption")).to_have_text("From simulated ratings")
    expect(choose(root, IDS[0])).to_contain_text("There are no groups to show.")
    links = root.page.locator("nav a").all()
    assert len(links) == 7
    for link in links:
        link.press("Enter")
        expect(root.page.locator(":target")).to_be_attached()


def test_without_javascript_it_says_what_to_do(visit):
    root = visit(java_script_enabled=False)
    expect(root.get_by_text("The explorer needs JavaScript")).to_be_visible()
    expect(root.locator(".filters")).to_be_hidden()


def test_the_page_may_load_no_other_file(browser, address):
    page = browser.new_page()
    page.goto(address)
    refused = page.evaluate("""new Promise(resolve => {
      addEventListener("securitypolicyviolation", event => resolve(event.effectiveDirective));
      setTimeout(resolve, 5000);
      new Image().src = "beside.png";
    })""")
    assert refused == "img-src"
    page.close()
