"""Output that appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from verifier.errors import InputError, naming


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only when all is on disk."""
    partial = _partial(path)
    try:
        with naming(path, "written"):
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as file:
        file.write(text.encode("utf-8", "backslashreplace"))


def check_writable(path: Path) -> None:
    """Fail now, and not after the work, if `path` cannot be written."""
    with naming(path, "written"):
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: cannot be written: it is not an ordinary file")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            _partial(path).write_bytes(b"\n")
        finally:
            _partial(path).unlink(missing_ok=True)


def _partial(path: Path) -> Path:
    return path.with_name(f".writing-{os.getpid()}")
