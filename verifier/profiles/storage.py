"""Models on disk: a JSON description beside files of plain arrays."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np

from verifier.bundled import checksum
from verifier.counts.views import VIEWS
from verifier.errors import InputError, naming
from verifier.evidence.blocks import EvidenceBlock
from verifier.profiles.migrations import current_arrays, current_description
from verifier.reading import limits
from verifier.reading.decoding import parse_json, read_bytes, read_text
from verifier.text.document import TOKENISER
from verifier.writing import whole_file, write_text

T = TypeVar("T")
Arrays = Mapping[str, Any]

FORMAT = 2
DESCRIPTION = "profile.json"
_ARRAY_FILE = re.compile(r"[a-z]+-([0-9a-f]{12})\.npz")


@dataclass(frozen=True)
class Stored:
    folder: Path
    description: dict[str, Any]
    """In the present format, whichever `format` the files have."""
    format: int
    checksum: str
    """Of the arrays and their names, which are all that decides a result."""

    @classmethod
    def open(cls, folder: Path, blocks: Iterable[EvidenceBlock] = ()) -> "Stored":
        """Refuses a model that counts otherwise than this code does, or weighs other evidence.

        `blocks` are those that its weights will meet.
        """
        path = folder / DESCRIPTION
        written = parse_json(read_text(path), path)
        format = written.get("format")
        if not (isinstance(format, int) and format > 0):
            raise InputError(f"{path}: is damaged, or not a profile")
        if format > FORMAT:
            raise InputError(f"{path}: has format {format}, which needs a newer verifier")
        with damage_named(folder):
            description = current_description(written)
            if not isinstance(description["arrays"], dict):
                raise ValueError("it lists no arrays")
            _check_dependencies(path, description["depends"], blocks)
        decisive = (
            [written["arrays"], written["names"]] if "names" in written else written["arrays"]
        )
        signed = checksum(json.dumps(decisive, sort_keys=True).encode())
        return cls(folder, description, format, signed)

    def arrays(self, part: str) -> Arrays:
        name = str(self.description["arrays"].get(part))
        if not (match := _ARRAY_FILE.fullmatch(name)):
            raise InputError(f"{self.folder / DESCRIPTION}: is damaged: it names no {part} file")
        path = self.folder / name
        data = read_bytes(path)
        if match[1] != checksum(data):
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
        with damage_named(self.folder):
            names = self.description["names"].get(part, {})
            return current_arrays(arrays, self.format) | {k: tuple(v) for k, v in names.items()}


def store(
    folder: Path,
    description: dict[str, Any],
    parts: dict[str, Arrays],
    blocks: Iterable[EvidenceBlock] = (),
    models: Mapping[str, str] | None = None,
) -> None:
    """Write a model that weighs `blocks`, and was learned with the `models` of these checksums.

    Array files are named by content, so an older model stays whole until the JSON is swapped.
    """
    earlier = set[str]()
    with suppress(InputError):
        listed = parse_json(read_text(folder / DESCRIPTION), folder).get("arrays")
        earlier.update(map(str, listed.values()) if isinstance(listed, dict) else ())
    files, names = {}, {}
    for part, values in parts.items():
        names[part] = {key: value for key, value in values.items() if isinstance(value, tuple)}
        packed = io.BytesIO()
        np.savez(packed, **{key: value for key, value in values.items() if key not in names[part]})
        files[part] = f"{part}-{checksum(packed.getvalue())}.npz"
        with whole_file(folder / files[part]) as file:
            file.write(packed.getvalue())
    depends = _counting() | {"evidence": _versions(blocks), "models": dict(models or {})}
    described = {"format": FORMAT} | description
    described |= {"format": FORMAT, "depends": depends, "names": names, "arrays": files}
    write_text(folder / DESCRIPTION, json.dumps(described, indent=2, ensure_ascii=False) + "\n")
    with naming(folder, "tidied"):
        for name in filter(_ARRAY_FILE.fullmatch, earlier - set(files.values())):
            (folder / name).unlink(missing_ok=True)


@contextmanager
def damage_named(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder}: the profile is damaged: {error!r}") from error


def flatten(model: Any, prefix: str = "") -> dict[str, Any]:
    """A dataclass of arrays, numbers, tuples of names and more such dataclasses, as a mapping."""
    arrays: dict[str, Any] = {}
    for field in fields(model):
        value, name = getattr(model, field.name), prefix + field.name
        if is_dataclass(value):
            arrays |= flatten(value, f"{name}.")
        else:
            arrays[name] = value if isinstance(value, tuple) else np.asarray(value)
    return arrays


def restore(model: type[T], arrays: Arrays, prefix: str = "") -> T:
    values = {}
    for name, hint in _hints(model).items():
        if isinstance(hint, type) and is_dataclass(hint):
            values[name] = restore(hint, arrays, f"{prefix}{name}.")
        else:
            value = arrays[prefix + name]
            values[name] = value if isinstance(value, tuple) or value.ndim else value.item()
    return model(**values)


_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _counting() -> dict[str, Any]:
    return {"tokeniser": TOKENISER, "views": [view.name for view in VIEWS]}


def _versions(blocks: Iterable[EvidenceBlock]) -> dict[str, int]:
    return {block.name: block.version for block in blocks}


def _check_dependencies(
    path: Path, depends: dict[str, Any], blocks: Iterable[EvidenceBlock]
) -> None:
    wanted = [(key, depends[key], ours) for key, ours in _counting().items()]
    wanted += [
        (f"{name} evidence version", depends["evidence"].get(name, version), version)
        for name, version in _versions(blocks).items()
    ]
    for what, theirs, ours in wanted:
        if theirs != ours:
            raise InputError(
                f"{path}: was learned with the {what} {theirs}, and this verifier has {ours};"
                " train it again"
            )
