"""How a message names an option."""


def option(name: str) -> str:
    """Return an option's name for a message that both the command and the workflow may show."""
    return f"--{name.replace('_', '-')} (`{name}` in a config)"


def list_under(name: str, value: str) -> str:
    """Advise listing a value under an option, whose commas would cut the value in two."""
    quoting = f", as '\"{value}\"' on the command line" if "," in value else ""
    return f"list it under {option(name)}{quoting}"
