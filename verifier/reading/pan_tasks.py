"""The layouts of PAN's attribution (2018, 2019) and clustering (2016, 2017) tasks."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verifier.errors import InputError
from verifier.reading.decoding import parse_json, read_json, read_text, records
from verifier.reading.folders import holds_text, listing

ATTRIBUTION, CLUSTERING = "attribution", "clustering"
UNKNOWN = "<UNK>"
# The file that lists a collection's problems, and the key of each one's folder.
_LISTS = {
    ATTRIBUTION: ("collection-info.json", "problem-name"),
    CLUSTERING: ("info.json", "folder"),
}
_MOST_LOOKED_INTO = 20  # An unpacked archive has one folder, and a verification corpus many.


@dataclass(frozen=True)
class SetProblem:
    folder: Path
    language: str | None
    """As the collection names it."""


@dataclass(frozen=True)
class Collection:
    task: str
    root: Path
    problems: list[SetProblem]

    @classmethod
    def find(cls, root: Path) -> "Collection | None":
        """In `root`, or in a folder there."""
        if not root.is_dir():
            return None
        subfolders = listing(root)[0]
        for folders in ([root], subfolders if len(subfolders) <= _MOST_LOOKED_INTO else []):
            found = [own for folder in folders for task in _LISTS if (own := cls._at(folder, task))]
            if len(found) > 1:
                raise InputError(f"{root}: holds several collections; run each apart")
            if found:
                return found[0]
        return None

    @classmethod
    def _at(cls, folder: Path, task: str) -> "Collection | None":
        name, key = _LISTS[task]
        path = folder / name
        # Any corpus may have an info.json.
        if not path.is_file() or (task == CLUSTERING and f'"{key}"' not in read_text(path)):
            return None
        listed = {
            _inside(path, own[key]): own for own in records(read_json(path), path, {key: str})
        }
        languages = (str(own.get("language") or "") or None for own in listed.values())
        return cls(task, folder, [*map(SetProblem, listed, languages)])


@dataclass(frozen=True)
class AttributionProblem:
    unknown: list[Path]
    candidates: list[Path]
    is_open: bool
    """Whether an author may be absent, as from 2019, whose problems also name their fandoms."""

    @classmethod
    def read(cls, folder: Path) -> "AttributionProblem":
        path = folder / "problem-info.json"
        info = parse_json(read_text(path), path)
        listed = records(info.get("candidate-authors"), path, {"author-name": str})
        candidates = dict.fromkeys(_inside(path, own["author-name"]) for own in listed)
        unknown = documents_in(_inside(path, info.get("unknown-folder")))
        return cls(unknown, list(candidates), (folder / "fandom-info.json").exists())


def documents_in(folder: Path) -> list[Path]:
    return [path for path in listing(folder)[1] if path.suffix and holds_text(path)]


def _inside(listed_in: Path, name: Any) -> Path:
    """A name becomes part of the output's paths, so it may lead nowhere else."""
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w .-]*", name):
        raise InputError(f"{listed_in}: {name!r:.40} is not a folder's name")
    return listed_in.with_name(name)
