"""How well one rater's ratings can be predicted."""

from collections.abc import Iterator

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    scores = results.tables["scores"]
    mae = scores.query("alignment == 'individual'").set_index(["method", "information"])["mae"]
    given = {
        "text": "from the prompt's text",
        "features": "with its harm level and features too",
        "peers": "with other raters' ratings of it too",
    }
    parts = [
        f"{100 * mae['personalised', key]:.1f} {words}"
        for key, words in given.items()
        if ("personalised", key) in mae
    ]
    if parts:
        yield (
            "In predicting one rater's rating of an unseen prompt, our predictor's mean absolute "
            f"error, in points of 100, is {joined(parts)}. Always predicting the rater's own "
            f"median has an error of {100 * mae['rater_median'].min():.1f}."
        )
