"""One line of the count."""

from harmspectrum.models.counting import Counter

# Stage, model, and either a count or, while earlier replies are missing, an upper bound.
# None where not even a bound is known yet.
Line = tuple[str, str, Counter | int | None]
