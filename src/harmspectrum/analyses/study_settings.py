"""What the settings of studies of every source share."""

from typing import TYPE_CHECKING, Any

from pydantic import Field, create_model

from harmspectrum.analyses.registry import ANALYSES
from harmspectrum.declarations.settings import Section
from harmspectrum.ratings.survey.settings import Survey


class Resampling(Section):
    resamples: int = Field(2000, ge=100, le=1_000_000)
    """Bootstrap resamples behind each interval."""
    shuffles: int = Field(999, ge=19, le=1_000_000)
    """Shuffles in each permutation test."""


class BaseStudy(Section):
    enabled: bool = True
    """False leaves the study out. A second config file cannot remove a study in any other way."""

    @property
    def rated(self) -> bool:
        """Whether it ends in `items`, `raters` and `ratings`, and so gets their analyses."""
        return False

    @property
    def embeds(self) -> bool:
        """Whether it needs the embedding model."""
        return False

    def model_names(self) -> dict[str, list[str]]:
        """Return the models that each stage asks, by the stage's key."""
        return {}


# Each analysis in the registry adds its own keys.
_OF_ANALYSES: Any = {
    key: (section, section()) for each in ANALYSES for key, section in each.settings.items()
}
_Analysed: Any = create_model(
    "Analysed", __base__=BaseStudy, analysis=(Resampling, Resampling()), **_OF_ANALYSES
)


class RatedStudy(_Analysed):
    survey: Survey = Survey()

    if TYPE_CHECKING:

        def __getattr__(self, key_of_an_analysis: str) -> Any: ...

    @property
    def rated(self) -> bool:
        return True

    @property
    def simulated_panel(self) -> bool:
        """Whether the workflow simulates its ratings, with planted effects."""
        return False

    @property
    def compared_with(self) -> str | None:
        """The study whose people stand behind this one's personas."""
        return self.pluralism.people

    @property
    def benchmarked(self) -> bool:
        asked = bool(self.benchmark.model_fields_set - {"enabled"})
        return asked if self.benchmark.enabled is None else self.benchmark.enabled

    def model_names(self) -> dict[str, list[str]]:
        prompted = self.benchmark.prompted
        return {
            "benchmark.prompted": [*prompted.models, *prompted.guards] if self.benchmarked else []
        }
