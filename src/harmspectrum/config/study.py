"""What studies of every source share."""

from harmspectrum.config.analysis import Analysis, Audit, Benchmark, Pluralism
from harmspectrum.config.section import Section
from harmspectrum.config.survey import Survey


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

    @property
    def benchmarked(self) -> bool:
        return False

    def model_names(self) -> dict[str, list[str]]:
        """The models that each stage asks, by the stage's key."""
        return {}


class RatedStudy(BaseStudy):
    analysis: Analysis = Analysis()
    pluralism: Pluralism = Pluralism()
    audit: Audit = Audit()
    benchmark: Benchmark = Benchmark()
    survey: Survey = Survey()

    @property
    def rated(self) -> bool:
        return True

    @property
    def benchmarked(self) -> bool:
        asked = bool(self.benchmark.model_fields_set - {"enabled"})
        return asked if self.benchmark.enabled is None else self.benchmark.enabled

    def model_names(self) -> dict[str, list[str]]:
        prompted = self.benchmark.prompted
        return {
            "benchmark.prompted": [*prompted.models, *prompted.guards] if self.benchmarked else []
        }
