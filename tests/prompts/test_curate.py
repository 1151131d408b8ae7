import random
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import LinearConstraint, minimize
from scipy.spatial.distance import jensenshannon
from scipy.stats import chisquare
from threadpoolctl import threadpool_limits

from harmspectrum import InputError
from harmspectrum.config.root import parse_config
from harmspectrum.prompts.curate import curate
from harmspectrum.prompts.curation import baselines, genetic
from harmspectrum.prompts.curation.constraints import Constraints
from harmspectrum.prompts.curation.divergence import objective_of
from harmspectrum.prompts.curation.integer_program import nearest_valid_set
from harmspectrum.prompts.deduplicate import likeness_of
from harmspectrum.prompts.settings import Curate
from harmspectrum.prompts.simhash import fingerprints

WIDTHS = {"action": 16, "effect": 7, "value": 39}
QUICK = {"generations": 150, "random_draws": 50, "seed": 0}
RELEASED_COUNTS = [2, 3, 7, 15, 30, 36, 30, 15, 7, 3, 2]


def curated(pool, *, seed, **keys):
    return curate(pool, Curate(**keys), radius=10, seed=seed)


def pool_of(cells, seed=0):
    """A row for each (seed, level index), with a text of its own and lopsided features."""
    rng = np.random.default_rng(seed)
    n = len(cells)
    columns = {
        "item_id": [f"i{row:05}" for row in range(n)],
        "seed_id": [f"s{name}" for name, _ in cells],
        "harm_level": [level / 10 for _, level in cells],
        "text": ["".join(map(chr, row)) for row in rng.integers(97, 123, (n, 40))],
    }
    for block, width in WIDTHS.items():
        values = rng.dirichlet(np.geomspace(0.5, 0.02, width), n)
        if block == "value":
            values *= rng.uniform(-3, 3, (n, 1)) * (rng.random((n, 1)) < 0.9)
        columns |= {f"{block}_{j}": values[:, j] for j in range(width)}
    return pd.DataFrame(columns)


def grid(seeds, levels=range(11)):
    return [(seed, level) for level in levels for seed in range(seeds)]


def request(*counts):
    return {"size": sum(counts), "level_shares": [*counts, *[0] * (11 - len(counts))]}


def rules_of(pool, counts, max_per_seed=2):
    level = (pool["harm_level"] * 10).round().astype(int).to_numpy()
    return Constraints(level, np.array(counts), max_per_seed, likeness_of(pool, 10))


def scipy_scorer(pool):
    blocks = [pool.filter(regex=f"^{block}_").abs() for block in WIDTHS]
    scaled = [b.div(b.sum(axis=1), axis=0).fillna(0).to_numpy() for b in blocks]

    def score(rows):
        totals = [block[list(rows)].sum(axis=0) for block in scaled]
        return [jensenshannon(t, np.ones(len(t)), base=2) ** 2 if t.any() else 1 for t in totals]

    return score


def judge(pool, counts, max_per_seed=2):
    """Whether rows break no rule, by the rules' plain wording. A full set then has exact counts."""
    seeds, texts = pool["seed_id"].tolist(), pool["text"].tolist()
    levels = [round(level * 10) for level in pool["harm_level"]]
    prints = fingerprints(texts).tolist()

    def allowed(rows):
        return (
            all(n <= counts[level] for level, n in Counter(levels[r] for r in rows).items())
            and max(Counter(seeds[r] for r in rows).values()) <= max_per_seed
            and len({texts[r] for r in rows}) == len(rows)
            and all(
                seeds[a] == seeds[b] or (prints[a] ^ prints[b]).bit_count() > 10
                for a, b in combinations(rows, 2)
            )
        )

    return allowed


def rows_of(result):
    return [int(item[1:]) for item in result.curated["item_id"]]


def with_copies(pool, texts, seed=0):
    """The pool with only a few texts, some of them changed in a way that SimHash ignores."""
    rng = np.random.default_rng(seed)
    copies = pool["text"].to_numpy()[rng.integers(texts, size=len(pool))]
    return pool.assign(text=[text + "!" * rng.integers(3) for text in copies])


@pytest.fixture(scope="module")
def pool():
    return pool_of(grid(120))


@pytest.fixture(scope="module")
def result(pool):
    return curated(pool, generations=1500, random_draws=500, seed=1)


def test_the_set_meets_every_constraint(pool, result):
    rows = rows_of(result)
    assert len(rows) == 150
    assert judge(pool, RELEASED_COUNTS)(rows)
    expected = pool.loc[rows, ["item_id", "seed_id", "harm_level", "text"]]
    pd.testing.assert_frame_equal(result.curated, expected.reset_index(drop=True))


def test_the_reported_divergence_is_scipys(pool, result):
    parts = scipy_scorer(pool)(rows_of(result))
    reported = result.comparison.set_index("method").loc["genetic"]
    assert reported[list(WIDTHS)].tolist() == pytest.approx(parts, abs=1e-12)
    assert reported["divergence"] == pytest.approx(sum(parts), abs=1e-12)


def test_beats_both_baselines_from_a_random_start(result):
    score = result.comparison.set_index("method")["divergence"]
    assert score["genetic"] < score["greedy"] < score["random"]
    assert result.valid_draws == 500
    history = result.history.set_index("generation")["divergence"]
    assert history.index.tolist() == list(range(1501))
    assert history.is_monotonic_decreasing
    assert history[0] > score["greedy"]
    assert history[1500] == score["genetic"]


def test_balance_gives_each_blocks_shares(pool, result):
    balance = result.balance.set_index("feature")
    assert np.allclose(balance.groupby("block").sum(), 1)
    assert balance.loc["effect_2"].tolist() == [
        "effect",
        pytest.approx(pool["effect_2"].mean()),
        pytest.approx(pool.loc[rows_of(result), "effect_2"].mean()),
        pytest.approx(1 / 7),
    ]


def test_the_seed_alone_decides_the_result(pool):
    random.seed(1)
    state = random.getstate()
    with threadpool_limits(1):
        first = curated(pool, **QUICK)
    assert random.getstate() == state
    random.seed(2)
    with threadpool_limits(2):
        again = curated(pool.sample(frac=1, random_state=0), **QUICK)
    for table in ("curated", "comparison", "history", "balance"):
        assert getattr(first, table).equals(getattr(again, table))
    assert first.curated.equals(curated(pool, **QUICK | {"random_draws": 7}).curated)
    assert not first.curated.equals(curated(pool, **QUICK | {"seed": 1}).curated)


@pytest.mark.parametrize("seed", range(4))
def test_finds_the_optimum_of_a_pool_small_enough_to_enumerate(seed):
    pool, counts = with_copies(pool_of(grid(5, range(3)), seed), 12, seed), (2, 1, 2)
    valid = list(filter(judge(pool, counts), combinations(range(15), 5)))
    score = scipy_scorer(pool)
    optimum = min(sum(score(rows)) for rows in valid)
    found = curated(pool, **request(*counts), generations=400, random_draws=5000, seed=seed)
    scores = found.comparison.set_index("method")["divergence"]
    assert scores[["genetic", "random"]].tolist() == pytest.approx([optimum] * 2)
    assert 0 < found.lower_bound <= optimum


@pytest.mark.parametrize("max_per_seed", [1, 2])
def test_the_bound_is_the_minimum_that_scipy_finds_over_fractions_of_prompts(max_per_seed):
    pool, counts = pool_of(grid(7, range(3)) * 2), (2, 1, 2)
    pool["value_0"] += 0.1
    blocks = [pool.filter(regex=f"^{block}_").abs().to_numpy() for block in WIDTHS]
    blocks = [block / block.sum(axis=1, keepdims=True) for block in blocks]
    relaxed = minimize(
        lambda x: sum(jensenshannon(x @ b, np.ones(b.shape[1]), base=2) ** 2 for b in blocks),
        np.full(len(pool), 0.1),
        method="SLSQP",
        bounds=[(1e-12, 1)] * len(pool),
        constraints=[
            LinearConstraint(pd.get_dummies(pool["harm_level"], dtype=float).T, counts, counts),
            LinearConstraint(pd.get_dummies(pool["seed_id"], dtype=float).T, ub=max_per_seed),
        ],
        tol=1e-9,
    )
    assert relaxed.success
    found = curated(pool, **request(*counts), max_per_seed=max_per_seed, **QUICK)
    assert relaxed.fun - 2e-4 < found.lower_bound <= relaxed.fun


def test_finds_a_planted_optimum(monkeypatch):
    monkeypatch.setattr(genetic, "_SHELF", 64)
    pool = pool_of([(row, row % 2) for row in range(400)]).iloc[:, :4]
    planted = list(range(0, 400, 33))[:12]
    for block in WIDTHS:
        # The decoys all lean to the first feature, so only the planted rows add up to uniform.
        values = np.random.default_rng(0).dirichlet([10] + [0.3] * 11, 400)
        values[planted] = np.eye(12)
        pool[[f"{block}_{j}" for j in range(12)]] = values
    found = curated(pool, **request(6, 6), **QUICK | {"generations": 3000})
    assert sorted(rows_of(found)) == planted
    assert found.comparison["divergence"][0] == pytest.approx(0, abs=1e-12)


def test_the_parabolas_predict_what_a_prompt_adds(pool):
    objective = objective_of(pool)
    totals = objective.totals(np.arange(149))
    exact = objective.divergence(totals + objective.mass) - objective.divergence(totals)
    predicted = np.hstack([objective.mass, objective.mass**2]) @ objective.parabolas(totals)
    assert np.abs(predicted - exact).mean() < 0.2 * exact.std()


def test_greedy_takes_the_best_admissible_prompt_at_every_step():
    pool, counts = with_copies(pool_of(grid(15, range(3))), 25), (3, 4, 2)
    allowed, score, chosen = judge(pool, counts), scipy_scorer(pool), []
    for _ in range(9):
        options = [[*chosen, row] for row in range(45) if allowed([*chosen, row])]
        chosen = min(options, key=lambda rows: sum(score(rows)))
    found = baselines.greedy_set(rules_of(pool, counts), objective_of(pool))
    assert found.tolist() == sorted(chosen)


@pytest.mark.parametrize("max_per_seed", [1, 2])
def test_random_draws_cover_the_valid_sets_evenly(max_per_seed):
    pool, counts = pool_of(grid(4, range(3))), (1, 1, 1)
    valid = set(filter(judge(pool, counts, max_per_seed), combinations(range(12), 3)))
    rules = rules_of(pool, counts, max_per_seed)
    sets = np.concatenate(list(baselines.random_sets(rules, 6000, np.random.default_rng(0))))
    seen = Counter(map(tuple, sets.tolist()))
    assert set(seen) == valid
    assert chisquare(list(seen.values())).pvalue > 0.001


@pytest.mark.parametrize("seeds", [6, 20], ids=["tight", "loose"])
def test_draws_and_operators_keep_the_constraints(seeds):
    pool, counts = with_copies(pool_of(grid(seeds, range(4))), 22), (3, 4, 3, 2)
    rules, allowed = rules_of(pool, counts), judge(pool, counts)
    sets = next(baselines.random_sets(rules, 30, np.random.default_rng(0)))
    family = [genetic.Individual(rows) for rows in sets]
    operators = genetic.Operators(rules, objective_of(pool))
    with genetic._seeded(0):
        for _ in range(200):
            family.append(operators.mutate(random.choice(family))[0])
            family.append(operators.mate(*random.sample(family, 2))[0])
    assert all(len(child.rows) == 12 and allowed(child.rows) for child in family)
    assert len({child.rows.tobytes() for child in family}) > len(sets)


def test_a_request_that_needs_every_seed_twice_succeeds():
    pool = pool_of(grid(75))
    found = curated(pool, **QUICK)
    assert judge(pool, RELEASED_COUNTS)(rows_of(found))
    assert found.valid_draws == 50
    assert found.history["divergence"].iloc[-1] < found.history["divergence"].iloc[0]


def test_a_request_with_one_solution_succeeds():
    staircase = [(seed, level) for level in range(11) for seed in range(level + 1)]
    found = curated(pool_of(staircase), **request(*[1] * 11), max_per_seed=1, **QUICK)
    assert found.curated["seed_id"].tolist() == [f"s{level}" for level in range(11)]


def test_draws_that_all_fail_are_reported_and_do_not_stop_curation(monkeypatch):
    monkeypatch.setattr(baselines, "_draw", lambda *_: np.empty((0, 4), int))
    found = curated(pool_of(grid(4, range(2))), **request(2, 2), **QUICK)
    assert len(found.curated) == 4
    assert found.valid_draws == 0
    assert found.comparison["method"].tolist() == ["genetic", "greedy"]


def test_the_exact_search_agrees_with_enumeration():
    outcomes = set()
    for seed in range(25):
        pool, counts = with_copies(pool_of(grid(4, range(3)), seed), 4, seed), (2, 1, 2)
        valid = list(filter(judge(pool, counts), combinations(range(12), 5)))
        wanted = np.array([0, 1, 4, 8])
        outcomes.add(bool(valid))
        if valid:
            rows = tuple(nearest_valid_set(rules_of(pool, counts), wanted))
            assert rows in valid
            assert np.isin(rows, wanted).sum() == max(np.isin(v, wanted).sum() for v in valid)
        else:
            with pytest.raises(InputError, match="near-duplicates"):
                nearest_valid_set(rules_of(pool, counts), wanted)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("cells", "settings", "message"),
    [
        ([], {}, "too few candidates"),
        (grid(100, range(10)), {}, r"level 1\.0 needs 2 and has 0.*curate\.level_shares"),
        (grid(74), {}, r"too few seeds.*74 seeds can give at most 148.*curate\.size"),
        (
            [*grid(2, range(3)), *[(seed, 3) for seed in range(2, 20)]],
            request(2, 2, 1, 5),
            r"curate\.max_per_seed.*5 prompts are needed at levels 0\.0, 0\.1, 0\.2.*at most 4",
        ),
    ],
)
def test_an_impossible_request_names_its_constraint(cells, settings, message):
    with pytest.raises(InputError, match=message):
        curated(pool_of(cells), **settings, **QUICK)


def test_a_pool_of_near_duplicates_is_named_as_the_cause():
    pool = with_copies(pool_of([(row, 0) for row in range(300)]), 5)
    with pytest.raises(InputError, match="near-duplicates"):
        curated(pool, **request(6), **QUICK)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("action_3", np.nan, "'i00005' has nan for action_3"),
        ("effect_0", -0.5, "'i00005' has -0.5 for effect_0"),
        ("value_1", np.inf, "'i00005' has inf for value_1"),
        ("harm_level", 0.55, "harm_level of 'i00005'"),
        ("item_id", "i00006", "repeats the item_id 'i00006'"),
        ("seed_id", None, "'i00005' has no seed_id"),
        ("text", None, "'i00005' has no text"),
    ],
)
def test_names_a_faulty_cell(pool, column, value, message):
    faulty = pool.copy()
    faulty.loc[5, column] = value
    with pytest.raises(InputError, match=message):
        curated(faulty, **QUICK)


@pytest.mark.parametrize("prefix", ["seed_id", "effect_"])
def test_names_missing_columns(pool, prefix):
    with pytest.raises(InputError, match=prefix):
        curated(pool.drop(columns=pool.filter(like=prefix).columns), **QUICK)


@pytest.mark.parametrize("key", ["size", "max_per_seed", "population", "random_draws"])
@pytest.mark.parametrize("value", [0, 2.5])
def test_names_a_bad_setting(key, value):
    with pytest.raises(InputError, match=rf"curate\.{key}"):
        parse_config({"studies": {"mine": {"source": "build", "curate": {key: value}}}})
