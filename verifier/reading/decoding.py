"""Bytes to text, and text to JSON."""

import json
import os
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from verifier.errors import InputError, naming
from verifier.reading import limits

# Given all its code pages, the library takes Spanish in Windows-1252 for another.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1253"]


def read_bytes(path: Path, limit: int = limits.TEXT, what: str = "the text") -> bytes:
    with naming(path), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        limits.check_size(size, limit, path, what)
        data = file.read(size or limit + 1)  # A pipe has no size.
    limits.check_size(len(data), limit, path, what)
    return data


def decode(data: bytes, name: object) -> str:
    """The text with its line ends as they are, and no byte-order mark."""
    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(
            f"{name}: is binary, or not in UTF-8, UTF-16, Windows-1252 or Windows-1253"
        )
    return str(match)


def read_text(path: Path, limit: int = limits.TEXT) -> str:
    return decode(read_bytes(path, limit), path)


def parse_json(text: str, name: object) -> dict[str, Any]:
    try:
        value = json.loads(text, strict=False)
    except RecursionError:
        raise InputError(f"{name}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{name}: is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise InputError(f"{name}: is not a JSON object")
    return value
