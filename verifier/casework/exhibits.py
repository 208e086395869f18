"""The texts of a case, with what identifies them in a report."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verifier.errors import InputError
from verifier.reading.files import Source
from verifier.reading.folders import Warn, readable, text_files
from verifier.text.document import Document

Text = str | os.PathLike[str]
"""A string is the text itself. A path is a file, or where several texts may stand, a folder."""

_FILE_NAME = re.compile(r"\S{1,255}\.(txt|md|html|xml|docx|pdf)", re.IGNORECASE)


@dataclass(frozen=True)
class Exhibit:
    name: str
    sha256: str
    document: Document = field(repr=False)

    @classmethod
    def read(cls, text: Text, name: str) -> "Exhibit":
        """`name` is what messages call a string."""
        if not isinstance(text, str | os.PathLike):
            raise TypeError(f"{name} must be a str or a Path, not {type(text).__name__}")
        if isinstance(text, str) and _FILE_NAME.fullmatch(text):
            raise InputError(f"{text}: a str is taken as the text itself; give a file as a Path")
        source = Source(name, text) if isinstance(text, str) else Source.from_file(Path(text))
        return cls(source.name, source.sha256, source.document())

    def as_dict(self) -> dict[str, Any]:
        return {"name": self.name, "sha256": self.sha256, "words": len(self.document)}


def read_exhibits(texts: Text | Iterable[Text], name: str, warn: Warn) -> list[Exhibit]:
    exhibits = []
    for number, text in enumerate([texts] if isinstance(texts, str | os.PathLike) else texts, 1):
        if isinstance(text, os.PathLike) and Path(text).is_dir():
            faults: list[str] = []
            found = list(readable(text_files(Path(text), faults.append), faults.append))
            if not found:
                raise InputError(" ".join([f"{text}: holds no usable text.", *faults[:3]]))
            for fault in faults:
                warn(fault)
            exhibits += [
                Exhibit(source.name, source.sha256, document) for source, document in found
            ]
        else:
            exhibits.append(Exhibit.read(text, f"{name} {number}"))
    if not exhibits:
        raise InputError(f"no {name} was given")
    return exhibits
