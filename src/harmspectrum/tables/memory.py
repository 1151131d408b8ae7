"""A file that lives in memory, so that the Python calls can run the workflow's steps unchanged."""

from io import BytesIO
from pathlib import Path, PosixPath
from typing import Any, Self


class MemoryFile(PosixPath):
    """A path that messages can name, whose bytes never touch the disk."""

    content = b""

    @classmethod
    def holding(cls, name: str | Path, content: bytes) -> Self:
        file = cls(name)
        file.content = content
        return file

    def __reduce__(self) -> Any:
        """Keep the content in a copy, and in a pickle."""
        return self.holding, (str(self), self.content)

    def open(self, *_mode: Any, **_options: Any) -> Any:
        return BytesIO(self.content)

    def is_file(self) -> bool:
        return True


def store(path: Path, content: bytes) -> None:
    """Give a file its content at once, so that a killed job leaves no half file under its name."""
    if isinstance(path, MemoryFile):
        path.content = content
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
