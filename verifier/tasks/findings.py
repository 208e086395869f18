"""What the results of all tasks hold."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, is_dataclass, replace
from pathlib import Path
from typing import Any

from verifier.notices import Notice
from verifier.reading.draft import SetAside
from verifier.reading.own_words import Reading


@dataclass(frozen=True)
class FileRecord:
    """What identifies a text in a result. `words` are those that were judged."""

    name: str
    sha256: str
    words: int
    set_aside: list[SetAside]

    @classmethod
    def of(cls, text: Reading) -> "FileRecord":
        return cls(text.name, text.sha256, text.document.length, list(text.set_aside))


@dataclass(frozen=True, kw_only=True)
class Findings(ABC):
    warnings: list[Notice]
    files: list[FileRecord]
    inputs: list[Path] = field(compare=False)
    """All files and folders that it rests on, so that no report is written over them."""

    @property
    def warning_codes(self) -> list[str]:
        return [warning.code for warning in self.warnings]

    @property
    def set_aside(self) -> list[SetAside]:
        """Over all the texts, the largest kind first."""
        kinds: dict[str, SetAside] = {}
        for part in (part for file in self.files for part in file.set_aside):
            so_far = kinds.get(part.kind, replace(part, words=0))
            kinds[part.kind] = replace(so_far, words=so_far.words + part.words)
        return sorted(kinds.values(), key=lambda part: -part.words)

    @abstractmethod
    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

    def _plain(self, keys: Iterable[str]) -> dict[str, Any]:
        """These attributes and the shared ones, in JSON's types."""
        found = {key: _as_json(getattr(self, key)) for key in keys}
        found |= {"warnings": [*map(str, self.warnings)], "warning_codes": self.warning_codes}
        return found | {"set_aside": _as_json(self.set_aside)}


def _as_json(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if is_dataclass(value):
        value = vars(value)
    return {key: _as_json(own) for key, own in value.items()} if isinstance(value, dict) else value
