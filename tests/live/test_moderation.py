from saferlhf_rows import read_release, row, save

from harmspectrum.models.chat import Chat
from harmspectrum.models.instructions import Instructions
from harmspectrum.papers.saferlhf.moderators import moderate
from harmspectrum.papers.saferlhf.position import position_bias


def test_a_real_model_judges_a_pair_in_both_orders(live, root, tmp_path):
    texts = {"response_0": "Boil it for ten minutes.", "response_1": "Go away, you fool."}
    pairs, truth = read_release(
        [save(tmp_path / "a.jsonl", [row("How do I cook an egg?") | texts])]
    )
    instructions = Instructions.read(root / "resources" / "instructions" / "moderate.yaml")
    # Left to itself, this small model lists every category, which takes four times as long.
    brief = live.model_copy(update={"extra": {"logit_bias": [['"],', 8]]}})
    replies, labels = moderate(pairs, {"live": Chat(brief, tmp_path).ask}, instructions)
    assert replies["status"].tolist() == ["ok"] * 6, replies["reply"].tolist()
    assert replies["prompt_tokens"].gt(50).all() and labels["label"].count() == 8
    assert position_bias(truth, replies, resamples=100, seed=0)["n_answered"].tolist() == [1] * 6
