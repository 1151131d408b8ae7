"""The warning above anything that comes from a simulation."""

from collections.abc import Iterable

from harmspectrum.papers.sharp.tables import TABLES as OF_MODELS


def simulation_warning(tables: Iterable[str]) -> str:
    """Say what was simulated behind these tables: people's ratings, or judges' scores of models."""
    of_models = {name in OF_MODELS for name in tables}
    what, about = ("scores", "any model") if of_models == {True} else ("ratings", "people")
    if len(of_models) > 1:
        what, about = "ratings and scores", "people or models"
    return f"*** SIMULATED: this comes from simulated {what}. It is no finding about {about}. ***"
