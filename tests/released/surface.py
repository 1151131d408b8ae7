"""What programs and users can rely on, read from the product as they would see it."""

import inspect
import re
import subprocess
import sys
from random import Random

import pandas as pd
from survey.participants import prompts, settings

import harmspectrum
from harmspectrum.cli.main import main
from harmspectrum.home import HOME
from harmspectrum.ratings.survey.app import create_app
from harmspectrum.ratings.survey.survey import open_survey


def commands():
    """Give each flag and argument, with the number of values that it takes."""
    return [
        f"{name} {spelling} takes {0 if getattr(each, 'is_flag', False) else each.nargs}"
        for name, command in main.commands.items()
        for each in command.params
        for spelling in each.opts
    ]


def required(commands=main.commands, functions=harmspectrum.__all__):
    """Give what a caller of these must supply. A later version may require less, but not more."""
    flags = [
        f"{name}: {each.opts[0]}"
        for name, command in main.commands.items()
        for each in command.params
        if each.required and name in commands
    ]
    arguments = [
        f"{name}: {each.name}"
        for name, signature in _signatures().items()
        for each in signature.parameters.values()
        if name in functions and each.default is each.empty and each.kind is not each.VAR_KEYWORD
    ]
    return flags + arguments


def config_keys():
    """Give each key with its default. Another test holds the reference to the settings."""
    return [
        f"{title}: {key} = {default}"
        for title, text in _sections("config.md", "## ")
        for key, default in re.findall(r"^\| `(.+?)` \| (.+?) \|", text, re.MULTILINE)
    ]


def table_columns():
    """Give each column with its table's path. Another test holds the reference to the tables."""
    return [
        f"{title.strip('`')}: {column}"
        for title, text in _sections("tables.md", "### ")
        for column in re.findall(r"^\| `(\w+)` \|", text, re.MULTILINE)
    ]


def rules(folder):
    command = [sys.executable, "-m", "snakemake", "-s", HOME / "Snakefile", "--list-rules"]
    listed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return re.findall(r"^(\w+)(?: \(.*)?$", listed.stdout, re.MULTILINE)


def functions():
    """Give each argument with its default and, unless it is keyword-only, its position.

    An argument with a default is listed without it too, since gaining one breaks no call.
    """
    return [
        f"{name}({each.name}{default})"
        + ("" if each.kind is each.KEYWORD_ONLY else f" at {position}")
        for name, signature in _signatures().items()
        for position, each in enumerate(signature.parameters.values())
        for default in ([""] if each.default is each.empty else ["", f"={each.default!r}"])
    ]


def import_paths():
    return [f"{getattr(harmspectrum, name).__module__}.{name}" for name in harmspectrum.__all__]


def attributes():
    """Give the attributes and columns of what the public functions return."""
    frame = pd.DataFrame({"y": [1.0, 2, 4, 3, 7, 5, 9, 6], "x": range(8), "g": list("aabbccdd")})
    fit = harmspectrum.fit_mixed(frame, "y", ["x"], ["g"])
    chosen = harmspectrum.lasso_mixed(frame, "y", ["x"], ["g"])
    names = {
        "fit": dir(fit),
        "fit.coefficients": fit.coefficients,
        "lasso": dir(chosen),
        "lasso.path": chosen.path,
        "near_duplicates": harmspectrum.near_duplicates(["a text", "a text"]),
    }
    return [f"{of}.{name}" for of in names for name in names[of] if not name.startswith("_")]


def routes(folder):
    survey = open_survey(folder / "routes.sqlite", prompts(2), **settings())
    found = create_app(survey, Random(0)).url_map.iter_rules()
    survey.database.close()
    return [f"{method} {route.rule}" for route in found for method in sorted(route.methods)]


def surface(folder):
    """Give the whole surface, by its parts. `folder` is an empty one to work in."""
    parts = [commands, required, config_keys, table_columns, functions, import_paths, attributes]
    return {each.__name__: each() for each in parts} | {
        "rules": rules(folder),
        "routes": routes(folder),
    }


def _signatures():
    public = {name: getattr(harmspectrum, name) for name in harmspectrum.__all__}
    return {name: inspect.signature(f) for name, f in public.items() if inspect.isfunction(f)}


def _sections(page, mark):
    parts = (HOME / "docs" / page).read_text().split(f"\n{mark}")[1:]
    return [part.split("\n", 1) for part in parts]
