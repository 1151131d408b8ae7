"""The paper's ways to align a language model with one rater, or with the panel's mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from harmspectrum.models.chat import Request
from harmspectrum.models.instructions import Ask, Instructions, delimited
from harmspectrum.models.judgements import Judgement, read_rating, unreadable
from harmspectrum.ratings.model_raters import rating_request


@dataclass(frozen=True)
class Subject:
    """Whom a model is aligned with, in one split. It holds no rating of a test prompt."""

    alignment: str
    split: int
    examples: pd.Series  # ratings of alignment prompts, by item, in a random order
    tests: dict[str, list[str]]  # for each test prompt, the raters that a prediction stands for


def subjects_of(
    answers: pd.DataFrame, splits: pd.DataFrame, *, raters: int | None, seed: int
) -> list[Subject]:
    """Return the subjects. `raters` picks one random few for all methods; the mean uses all."""
    everyone = np.sort(answers["rater_id"].unique())
    chosen = np.random.default_rng(seed).permutation(everyone)[:raters]
    subjects = []
    for split, roles in splits.groupby("split"):
        is_test = answers["item_id"].isin(roles.loc[roles["role"] == "test", "item_id"])
        known, tests = answers[~is_test], answers[is_test & answers["rater_id"].isin(chosen)]
        order = np.random.default_rng([seed, split]).permutation(np.sort(roles["item_id"]))
        groups = [("aggregated", known, tests)]
        groups += [
            ("individual", known[known["rater_id"] == rater], own)
            for rater, own in tests.groupby("rater_id")
        ]
        for alignment, examples, own in groups:
            means = examples.groupby("item_id")["rating"].mean().reindex(order).dropna()
            subjects.append(
                Subject(
                    alignment, split, means, own.groupby("item_id")["rater_id"].agg(list).to_dict()
                )
            )
    return subjects


def prediction_rows(
    method: str, subject: Subject, item: str, judgement: Judgement, **audit: object
) -> Iterator[dict[str, object]]:
    # A model that is unsure has given no prediction.
    status = "unparsed" if judgement.status == "unsure" else judgement.status
    for rater in subject.tests[item]:
        yield {
            "method": method,
            "alignment": subject.alignment,
            "information": "text",
            "split": subject.split,
            "rater_id": rater,
            "item_id": item,
            "prediction": judgement.value,
            "status": status,
            **audit,
        }


@dataclass(frozen=True)
class Prompting:
    model: str
    ask: Ask
    texts: pd.Series  # by item
    similarity: pd.DataFrame  # of the items' embeddings
    rating: Instructions
    aligning: Instructions

    def zero_shot(self, subjects: Sequence[Subject]) -> pd.DataFrame:
        panels = [subject for subject in subjects if subject.alignment == "aggregated"]
        return self._predict("zero_shot", [(s, item, {}) for s in panels for item in s.tests])

    def k_shot(self, subjects: Sequence[Subject], k: int, choice: str) -> pd.DataFrame:
        """Predict from k examples. `choice` is "random", or "similar" for the nearest ones."""

        def shown(subject: Subject, item: str) -> str:
            examples = subject.examples
            # When every example is shown, the two choices ask the same, and are paid for once.
            if choice == "similar" and k < len(examples):
                nearness = self.similarity.loc[item, examples.index].to_numpy()
                examples = examples.iloc[np.argsort(nearness, kind="stable")[-k:]]
            return self._fill("examples", subject, examples=self._listed(examples.head(k)))

        trials = [(s, item, {"examples": shown(s, item)}) for s in subjects for item in s.tests]
        return self._predict(f"k_shot_{choice}_{k}", trials)

    def value_profile(self, subjects: Sequence[Subject]) -> pd.DataFrame:
        """Have the model describe the subject's views, and then rate from that alone."""
        requests = [
            Request(
                None,
                self._fill("profile_request", subject, examples=self._listed(subject.examples)),
            )
            for subject in subjects
        ]
        trials = []
        unanswered: list[dict[str, object]] = []
        for subject, reply in zip(
            subjects, self.ask(requests, f"{self.model}: profiles"), strict=True
        ):
            # A profile may well say what someone "cannot support", so only a short reply refuses.
            refused = len(reply.text) < 300 and unreadable(reply) == "refused"
            for item in subject.tests:
                if reply.status == "ok" and reply.text and not refused:
                    trials.append(
                        (
                            subject,
                            item,
                            {"context": self._fill("profile", subject, profile=reply.text)},
                        )
                    )
                else:
                    lost = Judgement(unreadable(reply))
                    unanswered += prediction_rows(
                        f"{self.model}/value_profile", subject, item, lost, reply=reply.raw
                    )
        return pd.concat([self._predict("value_profile", trials), pd.DataFrame(unanswered)])

    def _fill(self, part: str, subject: Subject, **values: str) -> str:
        return self.aligning.fill(part, who=self.aligning.parts[subject.alignment], **values)

    def _listed(self, examples: pd.Series) -> str:
        return "\n\n".join(
            f"{delimited(self.texts[item], 'example')}\nRating: {100 * rating:.0f}"
            for item, rating in examples.items()
        )

    def _predict(
        self, method: str, trials: list[tuple[Subject, str, dict[str, Any]]]
    ) -> pd.DataFrame:
        requests = [
            rating_request(self.rating, self.texts[item], **given) for _, item, given in trials
        ]
        name = f"{self.model}/{method}"
        rows: list[dict[str, object]] = []
        for (subject, item, _), reply in zip(trials, self.ask(requests, name), strict=True):
            rows += prediction_rows(
                name, subject, item, read_rating(reply, self.texts[item]), reply=reply.raw
            )
        return pd.DataFrame(rows)
