"""Outside files: taken from a mirror or downloaded at a pinned revision, and always checked."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from harmspectrum.errors import InputError
from harmspectrum.home import RESULTS
from harmspectrum.tables.memory import MemoryFile

if TYPE_CHECKING:
    import requests

# Seconds to connect, and to wait for a reply's next byte.
TIMEOUT = (3, 6)
MOST_BYTES = 200_000_000


@dataclass(frozen=True)
class Source:
    name: str  # its folder in a mirror
    address: str  # the web folder that holds the files
    files: Mapping[str, str]  # the SHA-256 of each path
    hub: tuple[str, str] | None = None  # a Hugging Face repository and revision

    def downloads(self) -> dict[str, "Download"]:
        return {Path(file).stem: Download(self, file) for file in self.files}


@dataclass(frozen=True)
class Download:
    """One outside file. As a path, it is where the workflow puts it."""

    source: Source
    file: str

    def __fspath__(self) -> str:
        return str(RESULTS / "downloads" / self.source.name / self.file)

    def fetch(self, mirrors: Sequence[Path]) -> Path:
        """Return a checked copy, without the workflow: a mirror's, or the model cache's."""
        content = obtain(self.source, self.file, mirrors)
        return local_copy(self.source, self.file, mirrors) or MemoryFile.holding(self.file, content)


PLURIHARMS = Source(
    "pluriharms",
    "https://raw.githubusercontent.com/jl3676/PluriHarms-release/"
    "315560a24fe368411aef77a71de67adc052dd6cc/data",
    {
        "annotations.csv": "209229b4f215572f6968ec24d1310d0c2c4055b58246f1c5051bd1804b2171df",
        "prompts.csv": "6876bfbef5c7951a9e7344b52fef407a2675cf5d3c7566a221b76a1b76aa9a25",
        "factor_loadings.csv": "186ccd5be33cb6737066f5ebfb082241bd896bb3055e15abc273308f8c48b0d1",
        "value_topic_names.json": (
            "5a1911bb6028aa745209a9150842f61e1c653dcd46cdcd28fa648c98b1324ea2"
        ),
    },
)
_MINILM = ("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
EMBEDDER = Source(
    "all-MiniLM-L6-v2",
    f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co')}/{'/resolve/'.join(_MINILM)}",
    {
        "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    hub=_MINILM,
)


class Unavailable(InputError):
    """A file is in no mirror, and could not be downloaded."""


def relocated(source: Source, addresses: Mapping[str, str]) -> Source:
    """Return the source at the address that the user gave for it, if any."""
    if source.name not in addresses:
        return source
    return Source(source.name, addresses[source.name].rstrip("/"), source.files)


def all_mirrors(configured: Sequence[Path]) -> list[Path]:
    named = os.environ.get("HARMSPECTRUM_MIRROR", "").split(os.pathsep)
    return [mirror.expanduser() for mirror in [*map(Path, filter(None, named)), *configured]]


def verified(source: Source, file: str, path: Path) -> bytes:
    """Return the bytes at `path`, after checking that they are the published `file`."""
    return _checked(source, file, path.read_bytes(), str(path))


def local_copy(source: Source, file: str, mirrors: Sequence[Path]) -> Path | None:
    """Find a file in the first mirror that has it, or else in the Hugging Face cache."""
    for mirror in mirrors:
        if (path := mirror / source.name / file).is_file():
            return path
    if source.hub:
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(source.hub[0], file, revision=source.hub[1])
        return Path(cached) if isinstance(cached, str) else None
    return None


def check_obtainable(source: Source, mirrors: Sequence[Path]) -> None:
    """Raise `Unavailable` within seconds unless every file can be had. Downloads nothing."""
    for file in source.files:
        if local_copy(source, file, mirrors) is None:
            _request(source, file, mirrors).close()


def obtain(source: Source, file: str, mirrors: Sequence[Path]) -> bytes:
    if path := local_copy(source, file, mirrors):
        return verified(source, file, path)
    from urllib3.exceptions import HTTPError

    with _request(source, file, mirrors) as reply:
        try:
            if source.hub:
                from huggingface_hub import hf_hub_download

                path = Path(hf_hub_download(source.hub[0], file, revision=source.hub[1]))
                return verified(source, file, path)
            data = reply.raw.read(MOST_BYTES, decode_content=True)
        except (OSError, HTTPError) as error:
            raise _unavailable(source, file, mirrors, "the download broke off") from error
    return _checked(source, file, data, reply.url)


def _request(source: Source, file: str, mirrors: Sequence[Path]) -> "requests.Response":
    """Request a file, and return the response with its body still unread."""
    # Imported here, since every job imports this module and few download anything.
    import requests

    if source.hub and os.environ.get("HF_HUB_OFFLINE", "0").lower() in ("1", "true", "yes", "on"):
        raise _unavailable(source, file, mirrors, "HF_HUB_OFFLINE is set")
    try:
        reply = requests.request(
            "HEAD" if source.hub else "GET",
            f"{source.address}/{file}",
            stream=True,
            timeout=TIMEOUT,
        )
    except requests.RequestException as error:
        raise _unavailable(source, file, mirrors, "the host could not be reached") from error
    if not reply.ok:
        reply.close()
        raise _unavailable(source, file, mirrors, f"the host answered {reply.status_code}")
    return reply


def _checked(source: Source, file: str, data: bytes, origin: str) -> bytes:
    found = hashlib.sha256(data).hexdigest()
    if found != source.files[file]:
        raise InputError(
            f"{origin} is not the published {file}: its SHA-256 checksum is {found}, not "
            f"{source.files[file]}. Delete any such copy, or replace it with an unedited one from "
            f"{source.address}/{file}"
        )
    return data


def _unavailable(source: Source, file: str, mirrors: Sequence[Path], why: str) -> Unavailable:
    place = (mirrors[0] if mirrors else Path("<mirror>")) / source.name / file
    others = ", ".join(name for name in source.files if name != file)
    return Unavailable(
        f"{file} is in no mirror, and {why}. Download it from {source.address}/{file} and put it "
        f"at {place} (likewise {others}). Mirrors are the folders under `mirrors` in the config, "
        "and in HARMSPECTRUM_MIRROR."
    )
