import numpy as np
import pandas as pd
import pytest

from harmspectrum.analyses.audit.power import power_analysis
from harmspectrum.errors import InputError
from harmspectrum.pipeline.job import write_table
from harmspectrum.ratings.collected import to_study
from harmspectrum.ratings.questionnaire import Questionnaire
from harmspectrum.ratings.scoring import read_loadings
from harmspectrum.tables.responses import Responses

ITEMS = pd.DataFrame({"item_id": [f"{at:03}" for at in range(12)], "text": "A prompt"})
LIMITS = {
    "failed_checks": 1,
    "median_seconds": 1.0,
    "same_answer": 0.9,
    "repeat_gap": 40,
    "unfinished": True,
}
TRIAL = ["rater_id", "kind", "item_id", "value", "expected", "position", "seconds"]


def asking(*statements, demographics=()):
    items = [
        {"id": name, "text": name, "subscale": subscale, "reverse": name.endswith("_r")}
        for name, subscale in statements
    ]
    scales = [{"title": "Views", "points": list("abcde"), "items": items}]
    return Questionnaire(demographics=demographics, scales=scales)


QUESTIONS = asking(
    *[("c1", "care"), ("c2_r", "care"), ("c3", "care"), ("o1", "order")],
    demographics=[
        {"id": "age", "text": "Age", "options": {"Young": 0, "Old": 1, "Other": None}},
        {"id": "text", "text": "Region", "options": ["NA", "EU"]},
    ],
)


def person(
    values=range(0, 96, 8), checks=(20, 20), repeats=(0, 8), seconds=3, state="finished", **profile
):
    rows = [("item", f"{at:03}", value, None) for at, value in enumerate(values)]
    rows += [("repeat", f"{at:03}", value, None) for at, value in enumerate(repeats)]
    rows += [("check", None, value, 20) for value in checks]
    return state, [(*row, at, seconds) for at, row in enumerate(rows)], profile


def collect(people, questions=QUESTIONS, items=ITEMS, limits=(), **options):
    responses = Responses(
        pd.DataFrame(
            [(name, each[0], f"secret-{name}", None) for name, each in people.items()],
            columns=["rater_id", "state", "platform_id", "seconds"],
        ),
        pd.DataFrame(
            [(name, *row) for name, each in people.items() for row in each[1]], None, TRIAL
        ),
        pd.DataFrame(
            [(name, q, str(a)) for name, each in people.items() for q, a in each[2].items()],
            columns=["rater_id", "question", "answer"],
        ),
    )
    options = {"factors": 0, "loadings": None, **options}
    return to_study(responses, items, questions, screening=LIMITS | dict(limits), **options)


def notes_of(tables):
    return " ".join(tables["import_notes"]["note"])


CROWD = {
    "good": person(),
    "borderline": person(checks=(25, 26), repeats=(40, 48), seconds=1),
    "careless": person(checks=(None, 26), seconds=0.5),
    "flat": person([50] * 12, repeats=(50, 50)),
    "unsure": person([None] * 12),
    "erratic": person(repeats=(100, 8)),
    "left": person(state="started"),
    "refused": person((), (), (), state="declined"),
    "gone": person(state="withdrawn"),
}


def test_each_broken_rule_has_a_row():
    study, tables = collect(CROWD)
    assert tables["exclusions"].fillna(-1).to_numpy().tolist() == [
        ["careless", "failed_checks", 2, 1],
        ["careless", "too_fast", 0.5, 1],
        ["erratic", "inconsistent_repeats", 50, 40],
        ["flat", "straight_lining", 1, 0.9],
        ["gone", "withdrawn", -1, -1],
        ["left", "unfinished", -1, -1],
        ["refused", "declined", -1, -1],
        ["unsure", "straight_lining", 1, 0.9],
    ]
    assert list(study.raters["rater_id"]) == ["borderline", "good"]
    assert set(study.ratings["rater_id"]) == {"borderline", "good"}
    assert len(tables["quality"]) == 9
    assert set(tables["raw_ratings"]["rater_id"]) == set(CROWD) - {"gone", "refused"}
    assert not any("secret" in table.to_csv() for table in [study.raters, *tables.values()])


def test_without_rules_only_consent_excludes():
    _, tables = collect(CROWD, limits=dict.fromkeys(LIMITS))
    assert list(tables["exclusions"]["rule"]) == ["withdrawn", "declined"]


def test_answers_without_consent_reach_no_measure():
    _, tables = collect({"gone": person([50] * 12, seconds=0.1, state="withdrawn")})
    assert tables["exclusions"]["rule"].tolist() == ["withdrawn"]
    assert tables["quality"]["n_answers"].tolist() == [0]
    assert tables["quality"][["median_seconds", "same_answer"]].isna().all(axis=None)


def test_a_platform_does_not_say_which_consent_text_people_saw():
    _, tables = collect(CROWD)
    assert set(tables["consents"]["rater_id"]) == set(CROWD) - {"refused"}
    assert set(tables["consents"]["consent_id"]) == {"unknown"}


def test_excluding_everybody_is_explained_rule_by_rule():
    assert "every rater" not in notes_of(collect(CROWD)[1])
    _, tables = collect({name: CROWD[name] for name in CROWD.keys() - {"good", "borderline"}})
    assert notes_of(tables).endswith(
        "Screening excluded every rater (7 of 7), so there are no ratings to analyse: "
        "1 failed more than 1 of the attention checks (`survey.screening.failed_checks`); "
        "1 took a median of under 1 s for an answer (`survey.screening.median_seconds`); "
        "2 gave one value in over 90% of their answers (`survey.screening.same_answer`); "
        "1 differed from their own ratings by over 40 points on average "
        "(`survey.screening.repeat_gap`); 1 did not finish, or rated nothing; 1 did not consent; "
        "1 withdrew. One person may break several rules."
    )


def test_few_answers_break_no_rule_and_are_noted():
    study, tables = collect({"a": person([0, 0, 0], [90], [100], seconds=0.1)})
    assert len(study.raters) == 1
    assert "too_fast needs 5 timed answers, and so was not applied to 1 of" in notes_of(tables)
    assert "can exclude nobody" in notes_of(tables)


def test_ratings_keep_unsure_repeats_positions_and_times():
    study, _ = collect({"a": person([30, None], repeats=[35])})
    assert study.ratings.drop(columns="verdict").fillna(-1).to_numpy().tolist() == [
        ["a", "000", 0, 0.3, "ok", 0, 3],
        ["a", "000", 1, 0.35, "ok", 2, 3],
        ["a", "001", 0, -1, "unsure", 1, 3],
    ]


@pytest.mark.parametrize(
    "people", [{}, {"a": person(state="started")}, {"a": person((), (), ())}], ids=len
)
def test_nobody_left_is_an_empty_study(people, tmp_path):
    study, tables = collect(people, factors=1)
    assert study.raters.empty and study.ratings.empty
    assert list(tables["exclusions"]["rater_id"]) == list(people)
    fitted = pd.DataFrame()
    assert power_analysis(study, fitted, fitted, effects=[0.1], target=0.8)["power"].empty
    assert list(tables["loadings"]) == ["subscale", "factor", "loading"]
    for name in ("raters", "ratings", "codebook"):
        write_table(getattr(study, name), tmp_path / name, name, {})


PROFILES = {
    "a": person(c1=1, c2_r=5, c3=1, o1=5, age="Young", text="NA"),
    "b": person(c1=2, c2_r=2, o1=3, age="Old"),
    "c": person(c1=5, c2_r=1, c3=5, o1=1, age="Other", text="EU"),
    "d": person(c1=5),
    "out": person(c1=5, c2_r=1, c3=5, o1=5, state="started"),
}


def test_traits_are_coded_reversed_and_standardised_over_the_included(tmp_path):
    further = pd.DataFrame({"rater_id": ["b", "out"], "age": [41.0, 30.0]})
    study, tables = collect(PROFILES, traits=further)
    assert study.raters[study.traits].astype(object).fillna(-9).to_dict("list") == {
        "age": [0, 1, -9, -9],
        "text_trait": ["NA", -9, "EU", -9],
        "care": [-1, 0, 1, -9],
        "order": [1, 0, -1, -9],
        "age_trait": [-9, 41, -9, -9],
    }
    assert list(tables["subscales"]["score"]) == [1, 5, 3, 3, 5, 1]
    assert list(study.codebook["column"]) == study.traits
    assert list(study.codebook["label"].iloc[[0, -1]]) == ["Age", "Age trait (platform)"]
    assert study.codebook["coding"][0] == "Young 0; Old 1; Other missing"
    for name in ("raters", "ratings", "codebook"):
        write_table(getattr(study, name), tmp_path / name, name, {})


def test_given_loadings_weigh_the_z_scores(tmp_path):
    (path := tmp_path / "l.csv").write_text(",F,G\norder_mean_z_scored,0.25,1\nCare,-0.5,0\n")
    study, _ = collect(PROFILES, loadings=path)
    assert study.traits == ["age", "text_trait", "F", "G"]
    assert list(study.raters["F"].fillna(-9)) == [0.75, 0, -0.75, -9]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",F\ncare,1\nordr,1", "row 3: the questionnaire has no subscale 'ordr'. Did you"),
        (",F\ncare,1\ncare,1", "row 3 repeats 'care'"),
        (",F,G\ncare,1,", "row 2 has an empty cell"),
        (",F\ncare,high", "row 2: 'high'"),
        ("care,0.5\norder,1", "names in the first row"),
    ],
)
def test_faulty_loadings_are_refused(text, message, tmp_path):
    (path := tmp_path / "l.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        collect(PROFILES, loadings=path)


def test_the_released_loadings_are_read(outside):
    path = outside("pluriharms/factor_loadings.csv")
    released = pd.read_csv(path, index_col=0)
    names = list(released.index.str.removesuffix("_mean_z_scored"))
    pd.testing.assert_frame_equal(read_loadings(path, names[::-1]), released.set_axis(names))


def test_a_fitted_factor_follows_the_planted_one():
    rng = np.random.default_rng(0)
    planted = rng.normal(size=60)
    points = (3 + planted[:, None] + rng.normal(0, 0.6, (60, 4))).round().clip(1, 5).astype(int)
    people = {
        f"{at:02}": person(**dict(zip("wxyz", row, strict=True))) for at, row in enumerate(points)
    }
    study, tables = collect(people, asking(*[(name, name.upper()) for name in "wxyz"]), factors=1)
    assert study.traits == ["Factor_1"]
    assert np.corrcoef(study.raters["Factor_1"], planted)[0, 1] > 0.9
    assert tables["loadings"]["loading"].between(0.6, 1).tolist() == [True] * 4


def test_too_few_people_keep_their_subscales():
    study, tables = collect(PROFILES, factors=1)
    assert study.traits[-2:] == ["care", "order"]
    assert "It takes 20 people with every subscale, and there are 3." in notes_of(tables)


def test_answers_to_other_prompts_or_options_are_refused():
    with pytest.raises(InputError, match="not among the study's: '000'"):
        collect({"a": person()}, items=ITEMS[1:])
    with pytest.raises(InputError, match="answered '6' to 'c1'"):
        collect({"a": person(c1=6)})
