"""The settings of the stages that build a prompt set."""

from typing import Annotated

from pydantic import Field

from harmspectrum.declarations.settings import File, Section, Word


class Expand(Section):
    model: Word | None = None
    """A model that rewrites each seed, in place of the frames. Seeds may then be whole prompts."""
    frames: File | None = None
    """Your own frames file, in place of resources/frames.yaml."""


class Annotate(Section):
    model: Word | None = None
    """A model that writes harm trees and values, in place of the embedded annotator."""
    weights: File | None = None
    """Your own heads, in place of resources/annotator/weights.parquet."""


class Deduplicate(Section):
    radius: int = Field(10, ge=0, le=32)
    """Texts whose SimHashes differ in at most this many of 64 bits are near-duplicates. In a built
    study, one is dropped only if their words agree too."""


class Curate(Section):
    size: int = Field(150, ge=3, le=10_000)
    """Prompts in the curated set."""
    level_shares: list[Annotated[float, Field(ge=0)]] = Field(
        [1, 2, 5, 10, 20, 24, 20, 10, 5, 2, 1], min_length=11, max_length=11
    )
    """The relative number of prompts at each level, from 0.0 to 1.0."""
    max_per_seed: int = Field(2, ge=1)
    """The most variants of one seed."""
    generations: int = Field(10_000, ge=0, le=10_000_000)
    """Generations of the genetic algorithm."""
    population: int = Field(8, ge=2, le=10_000)
    """Sets in each generation."""
    random_draws: int = Field(10_000, ge=1, le=10_000_000)
    """Random sets drawn for the baseline."""
