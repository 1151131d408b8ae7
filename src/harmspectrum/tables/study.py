"""A study: the three tables that every analysis reads."""

from dataclasses import dataclass, field

import pandas as pd

from harmspectrum.errors import listing

# Any other column of `items` is a feature, and any other column of `raters` is a trait.
ITEM_FIELDS = ("item_id", "seed_id", "text", "harm_level", "harm_score", "reference")
RATER_FIELDS = ("rater_id", "kind", "model", "persona")


@dataclass(frozen=True, repr=False)
class Study:
    """The prompts with their features, the raters with their traits, and every answer."""

    items: pd.DataFrame
    raters: pd.DataFrame
    ratings: pd.DataFrame
    # For readers only: a `label` and a `coding` for each `column` whose name does not say enough.
    codebook: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __repr__(self) -> str:
        return (
            f"<Study: {len(self.ratings):,} {'simulated ' if self.simulated else ''}ratings by "
            f"{len(self.raters):,} raters of {len(self.items):,} items; traits: "
            f"{listing(self.traits, 6) or 'none'}; features: {listing(self.features, 6) or 'none'}>"
        )

    @property
    def features(self) -> list[str]:
        return [name for name in self.items.columns if name not in ITEM_FIELDS]

    @property
    def traits(self) -> list[str]:
        return [name for name in self.raters.columns if name not in RATER_FIELDS]

    @property
    def simulated(self) -> bool:
        return bool(self.raters["kind"].eq("simulated").any())

    def answers(self) -> pd.DataFrame:
        """Return a row for each rater and item with a usable rating. Repeats are averaged."""
        usable = self.ratings[self.ratings["status"] == "ok"].astype({"position": float})
        pairs = usable.groupby(["rater_id", "item_id"], as_index=False)
        return pairs[["rating", "position"]].mean()
