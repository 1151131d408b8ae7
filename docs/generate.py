"""Write the config and table references from their definitions: python docs/generate.py"""

import json
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from harmspectrum import catalogue
from harmspectrum.analyses.study_settings import RatedStudy
from harmspectrum.config.root import Config
from harmspectrum.config.studies import KINDS
from harmspectrum.models.settings import ChatModel
from harmspectrum.tables.columns import Column
from harmspectrum.tables.parquet import FORMAT_VERSION

CONFIG = """\
<!-- Written by docs/generate.py from the settings in src/harmspectrum/. -->
# Config

Edit `config/config.yaml`, or lay a second file over it:

```sh
snakemake --cores 8 --configfile config/examples/own_seeds.yaml
```

The second file's mappings merge with the first's, so it needs only the keys that differ. Paths
start from the working directory. An unknown key is an error.
"""

TABLES = """\
<!-- Written by docs/generate.py from each tables.py in src/harmspectrum/. -->
# Tables

Results are Parquet files under `results/<study>/`, in format version {version}. Ids are text. Each
file is checked against its columns here when it is written, and records its settings, seed, code
digest and input checksums. A *share* lies from 0 to 1. A table that comes from a simulation has a
further column, `simulated`; in `raters`, `kind` says so.
"""


def rows(model: type[BaseModel], prefix: str = "") -> Iterator[str]:
    for name, field in model.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        section = next((k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)), None)
        if section and section is not ChatModel:
            each = "<name>." if get_origin(field.annotation) is dict else ""
            yield from rows(section, f"{prefix}{name}.{each}")
            continue
        default = "required"
        if not field.is_required():
            default = f"`{json.dumps(to_jsonable_python(field.default))}`"
        yield f"| `{prefix}{name}` | {default} | {' '.join(field.description.split())} |"


def config_page() -> str:
    shared = set(rows(RatedStudy))
    parts = {
        "Top level": list(rows(Config)),
        "Each of `models`": list(rows(ChatModel)),
        "Every study with ratings": list(rows(RatedStudy)),
    }
    for model in KINDS:
        (source,) = get_args(model.model_fields["source"].annotation)
        parts[f"A study with `source: {source}`"] = [r for r in rows(model) if r not in shared]
    head = "| Key | Default | Meaning |\n|---|---|---|"
    tables = ["\n".join([f"\n## {title}\n", head, *lines, ""]) for title, lines in parts.items()]
    return CONFIG + "".join(tables)


def column_row(name: str, column: Column) -> str:
    kind = " or ".join(f"`{each}`" for each in column.choices) or column.kind
    gaps = ", optional" if not column.required else ", or null" if column.nullable else ""
    return f"| `{name}` | {kind}{gaps} | {column.about} |"


def tables_page() -> str:
    lines = [TABLES.format(version=FORMAT_VERSION)]
    for part in (part for part in catalogue.PARTS if part.tables):
        lines += [f"## {import_module('.tables', part.package).__doc__.removesuffix('.')}\n"]
        for name, table in part.tables.items():
            key = f" A row for each {', '.join(f'`{each}`' for each in table.key)}." * bool(
                table.key
            )
            others = f" {table.others}." * bool(table.others)
            lines += [
                f"### `{catalogue.table_path(Path(), name)}`\n",
                f"{table.about}.{key}{others}\n",
            ]
            lines += ["| Column | Holds | Meaning |\n|---|---|---|"]
            lines += [*(column_row(*each) for each in table.columns.items()), ""]
    return "\n".join(lines)


PAGES = {"config.md": config_page, "tables.md": tables_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        Path(__file__).with_name(file).write_text(page(), encoding="utf-8")
