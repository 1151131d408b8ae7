"""Turns of phrase that the findings share."""


def joined(names: list[str], most: int = 4) -> str:
    names = [*names[:most], f"{len(names) - most} more"] if len(names) > most else names
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
