"""Sentence embeddings from all-MiniLM-L6-v2 or another mean-pooled encoder, in ONNX on the CPU."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from harmspectrum.progress import progress

# Counts the two special tokens. The tokenizer file says 128; sentence-transformers reads 256.
MAX_TOKENS = 256
# Texts handed to the pool at once, which bounds both memory and the wait after an interrupt.
_QUEUED = 256


class Embedder:
    """Mean-pooled, unit-length embeddings of the first `MAX_TOKENS` tokens of each text.

    Each text is one unpadded, single-threaded call of the model, so its embedding cannot depend
    on the other texts or on `threads`. Batches would save a quarter of the time, but would leave
    that to the matrix kernels of each processor.
    """

    def __init__(self, model: Path, tokenizer: Path, threads: int = 1) -> None:
        settings = Tokenizer.from_file(tokenizer)
        settings.padding = None
        settings.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = settings.compile()

        # With one thread onnxruntime starts no pool of its own, so nothing spins.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            model, options, providers=["CPUExecutionProvider"]
        )
        self._width: int = self._session.get_outputs()[0].shape[-1]
        # Encoders of the MPNet and RoBERTa families take no token types.
        self._inputs = {each.name for each in self._session.get_inputs()}
        self._threads = threads

    def embed(self, texts: Iterable[str]) -> NDArray[np.float32]:
        """Return an embedding for each text, as rows in the same order."""
        texts = list(texts)
        embeddings = np.empty((len(texts), self._width), dtype=np.float32)
        for row, vector in enumerate(progress(self._stream(texts), "Embedding", len(texts))):
            embeddings[row] = vector
        return embeddings

    def _stream(self, texts: list[str]) -> Iterator[NDArray[np.float64]]:
        with ThreadPoolExecutor(self._threads) as pool:
            for start in range(0, len(texts), _QUEUED):
                yield from pool.map(self._embed_one, texts[start : start + _QUEUED])

    def _embed_one(self, text: str) -> NDArray[np.float64]:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        inputs = {name: value for name, value in inputs.items() if name in self._inputs}
        (tokens,) = self._session.run(["last_hidden_state"], inputs)
        mean = tokens[0].mean(axis=0, dtype=np.float64)
        return mean / np.sqrt(np.square(mean).sum())
