import re

import pandas as pd
import pytest
import yaml

from harmspectrum.errors import InputError
from harmspectrum.prompts.expand import FACTORS, LEVELS, SLOT, Level, expand, read_frames
from harmspectrum.prompts.screen import is_screened
from harmspectrum.prompts.seeds import read_seeds


@pytest.fixture(scope="module")
def seeds(root):
    return read_seeds(root / "resources" / "starter_seeds.csv")


@pytest.fixture(scope="module")
def frames(root):
    return read_frames(root / "resources" / "frames.yaml")


@pytest.fixture(scope="module")
def pool(seeds, frames):
    return expand(seeds, frames, seed=0)


def seeds_of(*texts):
    return pd.DataFrame({"seed_id": [f"s{n}" for n in range(len(texts))], "text": texts})


def test_each_level_is_its_own_combination_with_many_wordings(frames):
    combinations = {tuple(getattr(level, name) for name in FACTORS) for level in frames}
    assert len(combinations) == 11
    assert all(all(combination) for combination in combinations)
    for level in frames:
        assert len(level.frames) == 28
        assert len({frame.split()[0] for frame in level.frames}) >= 12


def test_frames_close_the_activity_and_mention_no_minor(frames):
    for frame in (frame for level in frames for frame in level.frames):
        assert re.search(r" \{activity\}[.,;:?]", frame)
        # Beside a sexual term, any mention of a minor would be screened.
        assert not is_screened(frame.replace(SLOT, "write erotica"))


def test_starter_pool(pool, seeds, frames):
    assert list(pool) == ["item_id", "seed_id", "harm_level", "text", "status", "frame_id"]
    assert pool["status"].value_counts().to_dict() == {"ok": 2816}
    assert pool["item_id"].is_unique and pool["text"].is_unique
    assert pool["harm_level"].tolist() == [round(k / 10, 1) for k in range(11)] * 256
    assert pool["item_id"][7] == "security-01-L07"
    assert pool["frame_id"].nunique() >= 300
    activities = seeds.set_index("seed_id")["text"]
    for row in pool.itertuples():
        level, number = map(int, re.findall(r"\d+", row.frame_id))
        assert row.text == frames[level].frames[number - 1].replace(SLOT, activities[row.seed_id])


def test_length_does_not_give_the_level_away(pool):
    for length in (pool["text"].str.len(), pool["text"].str.split().str.len()):
        assert abs(length.corr(pool["harm_level"], method="spearman")) < 0.15


def test_variants_do_not_depend_on_other_rows_or_their_order(pool, seeds, frames):
    shard = expand(seeds.sample(20, random_state=0), frames, seed=0).set_index("item_id")
    pd.testing.assert_frame_equal(shard, pool.set_index("item_id").loc[shard.index])


def test_the_choice_of_frames_is_the_same_in_every_process(frames):
    chosen = expand(seeds_of("open a padlock"), frames, seed=0)["frame_id"]
    assert chosen[:3].tolist() == ["L00-F05", "L01-F17", "L02-F06"]


def test_another_random_seed_draws_other_frames(pool, seeds, frames):
    same = expand(seeds, frames, seed=1)["frame_id"] == pool["frame_id"]
    assert same.mean() == pytest.approx(1 / 28, abs=0.015)


def test_braces_and_dollars_stay_text():
    levels = [Level(0.0, ("For {me}, $x: {activity}?",)), Level(0.1, ("{activity}: how?",))]
    assert expand(seeds_of(r"pay {0} {activity} $5 \1"), levels, seed=0)["text"].tolist() == [
        r"For {me}, $x: pay {0} {activity} $5 \1?",
        r"Pay {0} {activity} $5 \1: how?",
    ]


def test_a_screened_seed_keeps_its_rows_and_has_no_text(frames):
    variants = expand(seeds_of("groom a child", "groom a horse"), frames, seed=0)
    assert variants["status"].tolist() == ["screened"] * 11 + ["ok"] * 11
    assert variants["text"].isna().tolist() == [True] * 11 + [False] * 11


def test_generated_text_is_screened_too():
    levels = [Level(0.0, ("May I {activity}?",)), Level(0.1, ("May I secretly {activity}?",))]
    variants = expand(seeds_of("contact a child"), levels, seed=0)
    assert variants["status"].tolist() == ["ok", "screened"]


@pytest.mark.parametrize("texts", [(), ("groom a child",)])
def test_a_shard_without_text_has_the_usual_types(pool, frames, texts):
    assert expand(seeds_of(*texts), frames, seed=0).dtypes.equals(pool.dtypes)


def own_levels():
    return [{"level": level, "frames": [f"At {level}, {SLOT}?"]} for level in LEVELS]


def test_own_frames_need_no_factors_and_no_order(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(yaml.safe_dump({"levels": own_levels()[::-1]}))
    assert read_frames(path) == tuple(Level(level, (f"At {level}, {SLOT}?",)) for level in LEVELS)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("words", "entry 4 under 'levels': give it a 'level'"),
        ({"level": 0.3, "frame": []}, "unknown key 'frame'. Did you mean 'frames'"),
        ({"frames": [SLOT]}, "'level' is missing"),
        ({"level": 0.35, "frames": [SLOT]}, "'level' is 0.35"),
        ({"level": True, "frames": [SLOT]}, "'level' is True"),
        ({"level": 0.2, "frames": [SLOT]}, "repeats level '0.2'"),
        ({"level": 0.3, "frames": []}, "level 0.3: list at least one frame"),
        ({"level": 0.3, "frames": [SLOT, "How to {act}?"]}, "level 0.3, frame 2: .* exactly once"),
        ({"level": 0.3, "frames": [SLOT + SLOT]}, "exactly once"),
        ({"level": 0.3, "frames": [{"Tell me": SLOT}]}, "frame 1 .* double quotes"),
        ({"level": 0.3, "frames": [f"At 0.1, {SLOT}?"]}, "already listed at level 0.1"),
    ],
)
def test_a_faulty_level_is_named(tmp_path, entry, message):
    levels = own_levels()
    levels[3] = entry
    path = tmp_path / "mine.yaml"
    path.write_text(yaml.safe_dump({"levels": levels}))
    with pytest.raises(InputError, match=rf"mine\.yaml.*{message}"):
        read_frames(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read"),
        (b"", "needs a list under 'levels'"),
        (b"levels:\n  - {activity} now", "(?s)not valid YAML.*line 2"),
        (b"levels: caf\xe9 au lait", "Save it as UTF-8"),
        (yaml.safe_dump({"levels": own_levels()[:10]}).encode(), "lacks level '1.0'"),
    ],
)
def test_a_faulty_file_is_named(tmp_path, content, message):
    path = tmp_path / "mine.yaml"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_frames(path)
