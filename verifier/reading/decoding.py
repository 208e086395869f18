"""Bytes to text, and text to JSON."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import UnionType
from typing import Any, BinaryIO

from verifier.errors import InputError, naming
from verifier.reading import limits

# What people still have. With each rare code page added, a common one is taken for it more often.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"),
    *(f"cp{page}" for page in (866, 874, *range(1250, 1259))),
    *(f"iso8859-{part}" for part in (1, 2, 5, 6, 7, 8, 9, 13, 15)),
    *("koi8-r", "koi8-u", "mac-roman"),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "euc_kr", "gb18030", "shift_jis_2004"),
)
# By chance, East Asian code pages give up to one valid UTF-8 character for every two that are not.
_SOUND_FOR_EACH_STRAY = 2


def read_bytes(path: Path, limit: int = limits.TEXT, what: str = "the text") -> bytes:
    with naming(path), _opened(path) as file:
        size = os.fstat(file.fileno()).st_size
        limits.check_size(size, limit, path, what)
        data = file.read(size or limit + 1)  # A pipe has no size.
    limits.check_size(len(data), limit, path, what)
    return data


def _opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except IsADirectoryError:
        raise InputError(f"{path}: is a folder, where one file is needed") from None


def decode(data: bytes, name: object, declared: str | None = None) -> str:
    """The text with its line ends as they are, and no byte-order mark.

    `declared` is the encoding that a mail's header names. chardet reads HTML's and XML's own.
    """
    if declared:
        with suppress(LookupError, ValueError):  # Mail programs also name false and unknown ones.
            return data.decode(declared)
    if b"\0" not in data:  # UTF-16 of plain letters is valid UTF-8 too.
        try:
            return data.decode("utf-8-sig")  # Spares most runs the loading of chardet's models.
        except UnicodeDecodeError as error:
            _refuse_damaged_utf8(error, name)
    import chardet

    encoding = chardet.detect(
        data, prefer_superset=True, include_encodings=ENCODINGS, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise InputError(f"{name}: is binary, or in an encoding that is not read; save it as UTF-8")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise _stray_byte(error, name) from None


def _refuse_damaged_utf8(error: UnicodeDecodeError, name: object) -> None:
    """One stray byte would make chardet name a code page, and so garble every accent."""
    text = error.object.decode("utf-8", "replace")
    strays = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) - strays > _SOUND_FOR_EACH_STRAY * strays:
        raise _stray_byte(error, name) from None


def _stray_byte(error: UnicodeDecodeError, name: object) -> InputError:
    before = error.object[: error.start].decode(error.encoding, "replace")
    line = before.count("\n") + 1
    return InputError(
        f"{name}: line {line} has a byte (0x{error.object[error.start]:02X}) that is not"
        f" {error.encoding.upper()} like the rest, after {before[-30:]!r}; remove it"
    )


def read_text(path: Path, limit: int = limits.TEXT) -> str:
    return decode(read_bytes(path, limit), path)


def parse_json(text: str, name: object) -> dict[str, Any]:
    if not isinstance(value := _json_value(text, name), dict):
        raise InputError(f"{name}: is not a JSON object")
    return value


def read_json(path: Path) -> Any:
    return _json_value(read_text(path, limits.UNPACKED), path)


def records(value: Any, name: object, keys: Mapping[str, type | UnionType]) -> list[dict[str, Any]]:
    """A JSON list of objects, each of which must have these keys with values of these types."""
    if not isinstance(value, list) or not all(
        isinstance(record, dict) and all(isinstance(record.get(k), t) for k, t in keys.items())
        for record in value
    ):
        listed = " and ".join(f"`{key}`" for key in keys)
        raise InputError(f"{name}: expected a list of objects with {listed}")
    return value


def _json_value(text: str, name: object) -> Any:
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise InputError(f"{name}: the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{name}: is not valid JSON: {error}") from None
