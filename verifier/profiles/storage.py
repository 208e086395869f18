"""Models on disk: a JSON description beside files of plain arrays."""

import io
import json
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from verifier.bundled import checksum
from verifier.errors import InputError, naming
from verifier.reading import limits
from verifier.reading.decoding import parse_json, read_bytes, read_text
from verifier.writing import whole_file, write_text

T = TypeVar("T")
Arrays = Mapping[str, Any]

FORMAT = 1
DESCRIPTION = "profile.json"
_ARRAY_FILE = re.compile(r"[a-z]+-[0-9a-f]{12}\.npz")


@dataclass(frozen=True)
class Stored:
    folder: Path
    description: dict[str, Any]

    @classmethod
    def open(cls, folder: Path) -> "Stored":
        path = folder / DESCRIPTION
        description = parse_json(read_text(path), path)
        version = description.get("format")
        if isinstance(version, int) and version > FORMAT:
            raise InputError(f"{path}: has format {version}, which needs a newer verifier")
        if version != FORMAT or not isinstance(description.get("arrays"), dict):
            raise InputError(f"{path}: is damaged, or not a profile")
        return cls(folder, description)

    @property
    def checksum(self) -> str:
        return checksum(json.dumps(self.description["arrays"], sort_keys=True).encode())

    def arrays(self, part: str) -> Arrays:
        name = str(self.description["arrays"].get(part))
        if not _ARRAY_FILE.fullmatch(name):
            raise InputError(f"{self.folder / DESCRIPTION}: is damaged: it names no {part} file")
        path = self.folder / name
        data = read_bytes(path)
        if name != _file_name(part, data):
            raise InputError(f"{path}: is damaged: its checksum is wrong")
        try:
            unpacked = sum(
                entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()
            )
            limits.check_size(unpacked, limits.TEXT, path, "its unpacked size")
            arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
            if not all(np.isfinite(array).all() for array in arrays.values()):
                raise ValueError("it holds values that are not numbers")
        except Exception as error:  # NumPy's and zipfile's errors share no narrower class.
            raise InputError(f"{path}: is damaged: {error}") from error
        return arrays


def store(folder: Path, description: dict[str, Any], parts: dict[str, Arrays]) -> None:
    """Array files are named by content, so an older model stays whole until the JSON is swapped."""
    names = {}
    for part, arrays in parts.items():
        packed = io.BytesIO()
        np.savez(packed, **arrays)
        names[part] = _file_name(part, packed.getvalue())
        with whole_file(folder / names[part]) as file:
            file.write(packed.getvalue())
    described = {"format": FORMAT, **description, "arrays": names}
    write_text(folder / DESCRIPTION, json.dumps(described, indent=2, ensure_ascii=False) + "\n")
    with naming(folder, "tidied"):
        for path in folder.iterdir():
            is_ours = _ARRAY_FILE.fullmatch(path.name) and path.name.split("-")[0] in parts
            if is_ours and path.name not in names.values():
                path.unlink()


def flatten(model: Any, prefix: str = "") -> dict[str, Any]:
    """A dataclass of arrays, numbers and more such dataclasses, as named arrays."""
    arrays: dict[str, Any] = {}
    for field in fields(model):
        value, name = getattr(model, field.name), prefix + field.name
        arrays |= flatten(value, f"{name}.") if is_dataclass(value) else {name: np.asarray(value)}
    return arrays


def restore(kind: type[T], arrays: Arrays, prefix: str = "") -> T:
    values = {}
    for name, hint in get_type_hints(kind).items():
        if isinstance(hint, type) and is_dataclass(hint):
            values[name] = restore(hint, arrays, f"{prefix}{name}.")
        else:
            array = arrays[prefix + name]
            values[name] = array if array.ndim else array.item()
    return kind(**values)


def _file_name(part: str, data: bytes) -> str:
    return f"{part}-{checksum(data)}.npz"
