import pytest

from harmspectrum.errors import InputError
from harmspectrum.ratings.platforms.prolific import join_demographics
from harmspectrum.tables.responses import Responses

RESPONSES = Responses.of(
    [{"rater_id": f"r{at}", "state": "finished", "platform_id": f"0{at}a"} for at in range(1, 5)],
    [{"rater_id": f"r{at}", "kind": "item", "item_id": "i", "value": at} for at in range(1, 5)],
    [{"rater_id": f"r{at}", "question": "q", "answer": "1"} for at in range(1, 5)],
)
EXPORT = """\
Submission id,Participant id,Status,Started at,Time taken,Completion code,Total approvals,\
Seen,Age,Country of birth,Student status,Devices
s2,02A,REJECTED,2026-03-01T10:00:00Z,610,C0DE,12,2026-03-02,DATA_EXPIRED,NA,No,"2,5"
s1,01a,APPROVED,2026-03-01T10:00:00Z,600,C0DE,310,2026-03-02,34,Peru,DATA_EXPIRED,1
s3,03a,RETURNED,2026-03-01T10:00:00Z,,,7,,CONSENT_REVOKED,CONSENT_REVOKED,CONSENT_REVOKED,
s9,09a,TIMED-OUT,2026-03-01T10:00:00Z,,,7,,51,Chad,Yes,3
"""


@pytest.fixture
def join(tmp_path):
    def run(text, responses=RESPONSES):
        (path := tmp_path / "prolific.csv").write_text(text)
        return join_demographics(responses, path)

    return run


@pytest.mark.parametrize("date", ["2026-03-02", "02/03/2026", "2 Mar 2026"])
def test_traits_are_joined_by_id_without_administrative_columns(join, date):
    _, traits, _ = join(EXPORT.replace("2026-03-02", date))
    assert traits.astype(object).fillna(-1).to_dict("list") == {
        "rater_id": ["r1", "r2"],
        "Age": [34, -1],
        "Country of birth": ["Peru", "NA"],
        "Student status": [-1, "No"],
        "Devices": ["1", "2,5"],
    }


def test_revoked_consent_withdraws_the_person_and_their_answers(join):
    found, _, notes = join(EXPORT)
    assert list(found.people["state"]) == ["finished", "finished", "withdrawn", "finished"]
    assert list(found.trials["rater_id"]) == list(found.profile["rater_id"]) == ["r1", "r2", "r4"]
    assert list(notes["note"][1:]) == [
        "Columns read as traits: 'Age', 'Country of birth', 'Student status', 'Devices'.",
        "People who revoked their consent, whose answers are left out: 1.",
        "People missing from the demographic export: 1.",
        "Rows of the demographic export that match nobody: 1.",
        "Submissions marked REJECTED, which alone excludes nobody: 1.",
    ]


def test_a_persons_rows_are_merged(join):
    _, traits, _ = join("Participant id,Age,Sex\n01a,DATA_EXPIRED,Male\n01a,30,Male\n")
    assert traits.to_numpy().tolist() == [["r1", 30, "Male"]]


def test_no_people_and_no_traits_are_no_fault(join):
    assert join(EXPORT, Responses.of([], [], []))[1].empty
    assert join("Participant id,Status\n01a,APPROVED\n")[1].to_dict("list") == {"rater_id": ["r1"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Participant id,Age\nzz,30\n", "none of its participants"),
        ("Participant id,Age\n01a,30\n,31\n", "row 3 has no 'Participant id'"),
        ("Participant id,Age\n01a,30\n01a,31\n", "row 3: this participant has another 'Age'"),
        ("Participant id,Age\n01a,30\n02a,old\n", "row 3: 'old' is not an age"),
        ("Person,Age\n01a,30\n", "no column is named 'Participant id'"),
    ],
)
def test_faulty_exports_are_refused(join, text, message):
    with pytest.raises(InputError, match=message):
        join(text)
