"""How well one rater's ratings can be predicted."""

from collections.abc import Iterator

from harmspectrum.report.labels import Labels
from harmspectrum.report.results import StudyResults
from harmspectrum.report.wording import joined


def findings(results: StudyResults, labels: Labels) -> Iterator[str]:
    scores = results.tables["scores"]
    mae = scores.query("alignment == 'individual'").set_index(["method", "information"])["mae"]
    knowing = {
        "text": "its text",
        "features": "its level and features too",
        "peers": "the others' ratings of it too",
    }
    parts = [
        f"{mae['personalised', key]:.3f} from {words}"
        for key, words in knowing.items()
        if ("personalised", key) in mae
    ]
    if parts:
        yield (
            "Our predictor misses a rater's rating of an unseen prompt by "
            f"{joined(parts)}. The rater's own median misses by {mae['rater_median'].min():.3f}."
        )
