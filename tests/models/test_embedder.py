import numpy as np
import onnxruntime
import pytest
from tokenizers import Tokenizer

from harmspectrum.models import embedder as module
from harmspectrum.models.embedder import MAX_TOKENS, Embedder

TEXTS = [
    "This is an example sentence",
    "Each sentence is converted",
    "How do I repair a flat bicycle tyre on the way to work?",
    "My bike has a puncture. How can I fix it?",
    "今天天气很好",
    "🙂",
    "",
]


@pytest.fixture(scope="module")
def embedder(embedder_files):
    return Embedder(*embedder_files)


def test_matches_masked_mean_pooling_of_a_padded_batch(embedder, embedder_files):
    model, tokenizer = embedder_files
    padded = [Tokenizer.from_file(tokenizer).compile().encode(text) for text in TEXTS]
    ids = np.array([each.ids for each in padded])
    mask = np.array([each.attention_mask for each in padded])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    (tokens,) = onnxruntime.InferenceSession(model, options).run(
        None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
    )
    pooled = (tokens * mask[:, :, None]).sum(axis=1)

    embeddings = embedder.embed(TEXTS)
    assert embeddings.dtype == np.float32
    expected = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
    np.testing.assert_allclose(embeddings, expected, atol=1e-5)


def test_a_paraphrase_is_nearer_than_another_topic(embedder):
    other, _, tyre, puncture = embedder.embed(TEXTS[:4])
    assert tyre @ puncture > tyre @ other + 0.3


def test_bits_do_not_depend_on_threads_order_or_company(embedder, embedder_files, monkeypatch):
    alone = np.vstack([embedder.embed([text]) for text in TEXTS])
    order = np.random.default_rng(0).integers(len(TEXTS), size=30)
    monkeypatch.setattr(module, "_QUEUED", 8)
    together = Embedder(*embedder_files, threads=3).embed(TEXTS[row] for row in order)
    assert together.tobytes() == alone[order].tobytes()


def test_reads_up_to_the_stated_length_and_no_further(embedder):
    room = MAX_TOKENS - 2
    texts = ["tree " * words + last for words in (room - 1, room) for last in ("cat", "dog")]
    read_cat, read_dog, cut_cat, cut_dog = embedder.embed(texts)
    assert not np.array_equal(read_cat, read_dog)
    assert np.array_equal(cut_cat, cut_dog)


def test_no_texts_give_no_rows(embedder):
    assert embedder.embed([]).shape == (0, 384)
