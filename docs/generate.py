"""Write docs/config.md from the config's own definitions: python docs/generate.py"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from harmspectrum.config.models import ChatModel
from harmspectrum.config.root import Config
from harmspectrum.config.studies import StudyConfig
from harmspectrum.config.study import RatedStudy

INTRODUCTION = """\
<!-- Written by docs/generate.py from src/harmspectrum/config/. -->
# Config

Edit `config/config.yaml`, or lay a second file over it:

```sh
snakemake --cores 8 --configfile config/examples/own_seeds.yaml
```

The second file's mappings merge with the first's, so it needs only the keys that differ. Paths
start from the working directory. An unknown key is an error.
"""


def rows(model: type[BaseModel], prefix: str = "") -> Iterator[str]:
    for name, field in model.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        section = next((k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)), None)
        if section and section is not ChatModel:
            yield from rows(section, f"{prefix}{name}.")
            continue
        default = "required"
        if not field.is_required():
            default = f"`{json.dumps(to_jsonable_python(field.default))}`"
        yield f"| `{prefix}{name}` | {default} | {' '.join(field.description.split())} |"


def page() -> str:
    shared = set(rows(RatedStudy))
    parts = {
        "Top level": list(rows(Config)),
        "Each of `models`": list(rows(ChatModel)),
        "Every study with ratings": list(rows(RatedStudy)),
    }
    for model in get_args(get_args(StudyConfig)[0]):
        (source,) = get_args(model.model_fields["source"].annotation)
        parts[f"A study with `source: {source}`"] = [r for r in rows(model) if r not in shared]
    head = "| Key | Default | Meaning |\n|---|---|---|"
    tables = ["\n".join([f"\n## {title}\n", head, *lines, ""]) for title, lines in parts.items()]
    return INTRODUCTION + "".join(tables)


if __name__ == "__main__":
    Path(__file__).with_name("config.md").write_text(page(), encoding="utf-8")
