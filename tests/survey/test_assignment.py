"""Who rates what, in which order."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import pytest
from survey.participants import Participant, prompts

from harmspectrum.ratings.survey.plan import plan_trials
from harmspectrum.ratings.survey.snapshot import snapshot


def test_plans_of_every_size():
    for n, checks, repeats, seed in product([1, 2, 3, 10, 150], [0, 2, 20], [0, 3, 100], range(5)):
        items = [f"i{k}" for k in range(n)]
        plan = plan_trials(items, checks=checks, repeats=repeats, rng=Random(seed))
        first, again = (
            {trial.item_id: at for at, trial in enumerate(plan) if trial.kind == kind}
            for kind in ("item", "repeat")
        )
        assert (set(first), len(again)) == (set(items), min(n, repeats))
        assert len(plan) == n + len(again) + checks
        assert plan[0].kind == "item"
        least_gap = 50 if (n, repeats) == (150, 3) else 1
        assert all(at - first[item] >= least_gap for item, at in again.items())


def test_each_person_has_an_order_of_their_own(start, database):
    app = start(prompts(12))
    for _ in range(3):
        Participant(app).begin().rate_all()
    orders = snapshot(database)[0].trials.groupby("rater_id")["item_id"].agg(tuple)
    assert orders.nunique() == 3


def test_people_who_come_at_once_cover_the_items_evenly(start, database):
    app = start(prompts(10), ratings_per_item=3, items_per_person=4, repeats=1)
    people = [Participant(app) for _ in range(10)]
    with ThreadPoolExecutor(10) as pool:
        replies = list(pool.map(lambda each: each.post("/consent", consent="yes"), people))
    assert sorted(reply.status_code for reply in replies) == [303] * 8 + [409] * 2
    for person, reply in zip(people, replies, strict=True):
        if reply.status_code == 303:
            person.open().submit().finish()
    rated = snapshot(database)[0].trials.query("kind == 'item'")
    assert rated["item_id"].value_counts().tolist() == [3] * 10
    assert "The study is full" in Participant(app).page


def test_a_dropout_releases_every_item_and_may_still_return(start, database, monkeypatch):
    app = start(ratings_per_item=1)
    dropout = Participant(app).begin().submit(value=1)
    assert "The study is full" in Participant(app).page
    later = time.time() + 3601
    monkeypatch.setattr("time.time", lambda: later)
    successor = Participant(app).begin()
    assert "1 of 4" in successor.page
    successor.finish()
    later += 10**6
    assert "The study is full" in Participant(app).page
    assert "completion code" in dropout.open().finish().page
    assert len(snapshot(database)[0].trials) == 8


@pytest.mark.parametrize("leave", [Participant.withdraw, lambda person: person.finish(miss=9)])
def test_ratings_that_will_not_count_are_collected_again(start, leave):
    app = start(ratings_per_item=1, checks=2)
    leave(Participant(app).begin())
    assert "1 of 6" in Participant(app).begin().page
