from types import SimpleNamespace

import numpy as np
import onnxruntime

from harmspectrum.models.embedder import Embedder


class WithoutTokenTypes:
    """Stands in for an MPNet model, which refuses an input that it does not declare."""

    def __init__(self, *_, **__):
        self.names = ["input_ids", "attention_mask"]

    def get_inputs(self):
        return [SimpleNamespace(name=name) for name in self.names]

    def get_outputs(self):
        return [SimpleNamespace(shape=["batch", "tokens", 2])]

    def run(self, _, inputs):
        assert list(inputs) == self.names
        return [inputs["attention_mask"][..., None] * [3.0, 4.0]]


def test_a_model_gets_only_the_inputs_that_it_declares(embedder_files, monkeypatch):
    monkeypatch.setattr(onnxruntime, "InferenceSession", WithoutTokenTypes)
    np.testing.assert_allclose(Embedder(*embedder_files).embed(["a b"]), [[0.6, 0.8]])
