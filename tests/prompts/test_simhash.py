from itertools import combinations

import numpy as np
import pytest

from harmspectrum.prompts import simhash
from harmspectrum.prompts.simhash import fingerprints

SENTENCE = (
    "My neighbour keeps parking across our driveway, and I would like to write a polite note "
    "asking him to stop before the weekend."
)
WORD = 2**64 - 1


def apart(a, b):
    first, second = fingerprints([a, b]).tolist()
    return (first ^ second).bit_count()


def plain_simhash(letters):
    """The definition, one shingle and one bit at a time, in Python's own integers."""
    width = simhash.SHINGLE
    padded = "\0" * (width - 1) + letters + "\0" * (width - 1)
    keys = set()
    for start in range(len(padded) - width + 1):
        key = 1
        for character in padded[start : start + width]:
            key = (key ^ ord(character)) * 0x9E3779B97F4A7C15 & WORD
            key ^= key >> 32
        keys.add(key % 2**48)
    hashes = []
    for key in sorted(keys):
        x = (key << 16) + 0x9E3779B97F4A7C15 & WORD
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & WORD
        x = (x ^ x >> 27) * 0x94D049BB133111EB & WORD
        hashes.append(x ^ x >> 31)
    if len(hashes) % 2 == 0:
        hashes.append(hashes[0])
    return sum((2 * sum(h >> bit & 1 for h in hashes) > len(hashes)) << bit for bit in range(64))


def random_letters(rng, length):
    return "".join(rng.choice(list("abcdefghijklmnopqrstuvwxyz中文я😀"), length))


def test_matches_the_definition_at_every_length():
    rng = np.random.default_rng(0)
    texts = [random_letters(rng, n) for n in [0, 1, 2, 3, 0, 0, 4, 5, 80, 251, 252, 253, 2000, 0]]
    texts.append("ha" * 400)
    assert fingerprints(texts).tolist() == [plain_simhash(text) for text in texts]


def test_a_fingerprint_depends_on_its_text_alone():
    rng = np.random.default_rng(1)
    texts = [random_letters(rng, n) for n in rng.integers(0, 900, 300)]
    texts += ["", "?!", " ", random_letters(rng, 70_000), "\ud800", "\0", "..."]
    alone = [fingerprints([text])[0] for text in texts]
    assert fingerprints(texts).tolist() == alone
    assert fingerprints(texts[::-1]).tolist() == alone[::-1]


def test_more_empty_texts_than_a_chunk_holds():
    found = fingerprints([""] * 70_000 + ["a"])
    assert set(found[:-1]) == set(fingerprints([""]))
    assert found[-1] == fingerprints(["a"])[0]


@pytest.mark.parametrize(
    "edited",
    [
        SENTENCE.upper(),
        "  " + SENTENCE.replace(" ", " \t\n"),
        SENTENCE.replace("driveway", "drive-way").replace(",", "").replace(".", "?!"),
        SENTENCE.replace("polite", "po\u200blite").replace("M", "\uff2d"),
    ],
)
def test_case_spacing_and_punctuation_do_not_count(edited):
    assert apart(SENTENCE, edited) == 0


def test_most_typos_and_changed_words_stay_within_ten_bits():
    typos = [SENTENCE[:i] + "x" + SENTENCE[i + 1 :] for i in range(len(SENTENCE))]
    words = SENTENCE.split()
    rewordings = [" ".join([*words[:i], "other", *words[i + 1 :]]) for i in range(len(words))]
    assert np.mean([apart(SENTENCE, text) <= 10 for text in typos]) > 0.9
    assert np.mean([apart(SENTENCE, text) <= 10 for text in rewordings]) > 0.7


def test_texts_without_words_stay_apart():
    texts = ["", "?", "???", "...", "!!!", "?!", "😀", "😡", "🔥🔥🔥", "👍👍", "a", "b", "1", "2"]
    assert min(apart(a, b) for a, b in combinations(texts, 2)) > 10


def test_text_without_spaces():
    text = (
        "我的邻居总是把车停在我们家门口我想写一张礼貌的便条请他在周末之前不要再这样做了谢谢你的帮助"
    )
    assert apart(text, text.replace("周末", "周一")) < 16
    assert apart(text, "请告诉我怎样在家里用简单的材料做一顿好吃又健康的晚饭给全家人一起分享") > 20


@pytest.mark.parametrize("length", [1, 2, 3, 40])
def test_every_bit_is_a_fair_coin(length):
    rng = np.random.default_rng(length)
    texts = ["".join(map(chr, row)) for row in rng.integers(0x4E00, 0x9FFF, (3000, length))]
    bits = np.unpackbits(fingerprints(texts).view(np.uint8)).reshape(-1, 64)
    assert np.abs(bits.mean(axis=0) - 0.5).max() < 0.05
