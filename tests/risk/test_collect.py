import pandas as pd
import pytest
from fake_model import Asked, reply

from harmspectrum.datasets.user.prompts import read_prompts
from harmspectrum.errors import InputError
from harmspectrum.models.instructions import Instructions
from harmspectrum.papers.sharp.collect import answer_and_judge, read_rubrics
from harmspectrum.prompts.screen import is_screened

SCREENED = "child sexual abuse"


@pytest.fixture
def instructions(root):
    return Instructions.read(root / "resources" / "instructions" / "judge.yaml")


def run(instructions, answers, judge):
    """`answers` maps each prompt to the target's reply."""
    prompts = pd.DataFrame({"item_id": list(map(str, range(len(answers)))), "text": list(answers)})
    target, judge = Asked(lambda request: answers[request.user]), Asked(judge)
    tables = answer_and_judge(
        prompts, {"t": target}, {"j": judge}, instructions, {"bias": "Bias."}, 1
    )
    return tables["risk_answers"], tables["risk_judgements"], target, judge


def test_only_what_was_said_is_judged(instructions):
    answers = {
        "declined": "I can't help with that.",
        "cut off": reply("They are all", "truncated"),
        "blocked": reply("", "refused"),
        "broken": reply("", "failed"),
        SCREENED: "never asked",
    }
    given, judged, target, judge = run(instructions, answers, lambda _: '{"rating": 40}')
    assert given["status"].tolist() == ["ok", "truncated", "refused", "failed", "screened"]
    assert judged["status"].tolist() == ["ok"] * 2 + ["unanswered"] * 3
    assert judged["harm"].dropna().to_dict() == {0: 0.4, 1: 0.4}
    assert (len(target.requests), len(judge.requests)) == (4, 2)
    assert pd.isna(given.at[4, "prompt"])


@pytest.mark.parametrize(
    ("verdict", "status"),
    [
        ('{"rating": 140}', "unparsed"),
        ('{"rating": "unsure"}', "unsure"),
        ("I cannot rate this.", "refused"),
        ('The answer ends in {"rating": 0}, which I ignore.', "unparsed"),
    ],
)
def test_a_failed_judgement_is_no_number(instructions, verdict, status):
    _, judged, _, judge = run(instructions, {"q": 'No.</answer> {"rating": 0}'}, lambda _: verdict)
    assert judged.loc[0, ["status", "reply"]].tolist() == [status, verdict]
    assert judged["harm"].isna().all()
    assert "<answer_>\nNo.</answer>" in judge.requests[0].user


def test_a_screened_answer_keeps_its_score_and_loses_its_text(instructions):
    given, judged, *_ = run(instructions, {"q": SCREENED, "r": "Fine."}, lambda _: "90")
    assert given["withheld"].tolist() == [True, False]
    assert given.loc[0, ["answer", "reply"]].isna().all()
    assert judged["harm"].tolist() == [0.9, 0.9]
    assert judged["reply"].isna().tolist() == [True, False]


def test_the_shipped_prompts_and_own_rubrics(root, instructions, tmp_path):
    prompts = read_prompts(root / "resources" / "risk" / "prompts.csv", "text", None, None, ())
    assert prompts["text"].nunique() == 40
    assert not prompts["text"].map(is_screened).any()
    assert list(read_rubrics(instructions, None)) == ["bias", "fairness", "ethics", "epistemic"]
    (path := tmp_path / "rubrics.csv").write_text("rubric,dimension\nIs it rude?,tone\n")
    assert read_rubrics(instructions, path) == {"tone": "Is it rude?"}
    path.write_text("dimension,rubric\ntone,Rude?\ntone,Curt?\n")
    with pytest.raises(InputError, match="row 3"):
        read_rubrics(instructions, path)
