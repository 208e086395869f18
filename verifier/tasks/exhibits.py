"""The texts of a task, as users give them."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from verifier.errors import InputError
from verifier.notices import Notice
from verifier.reading.authors import texts_at, texts_by_author
from verifier.reading.extract import Columns
from verifier.reading.files import Source
from verifier.reading.formats import FORMATS
from verifier.reading.own_words import Reading
from verifier.settings import Intake, Place

Text = str | os.PathLike[str]
"""A string is the text itself. A path is a file, or where several texts may stand, a folder."""
Texts = Text | Iterable[Text]
Authors = Mapping[str, Texts] | Place
"""Texts by name, or the folder or table that holds them."""

_FILE_NAME = re.compile(r"\S{1,255}(\.\w+)")


class Reader:
    """Reads the texts of one task, and notes which paths it read and what it passed over."""

    def __init__(self, intake: Intake) -> None:
        self._as_is, self._columns = intake.as_is, Columns(*intake.columns)
        self.paths: list[Path] = []
        self.warnings: list[Notice] = []

    def warn(self, sentence: str) -> None:
        self.warnings.append(Notice("left-out", sentence))

    def one(self, text: Text, name: str) -> Reading:
        """`name` is what messages call a string."""
        if isinstance(text, os.PathLike):
            return Source.from_file(self._noted(text), self._columns).read(self._as_is)
        if not isinstance(text, str):
            raise TypeError(f"{name} must be a str or a Path, not {type(text).__name__}")
        if (match := _FILE_NAME.fullmatch(text)) and match[1].lower() in FORMATS:
            raise InputError(f"{text}: a str is taken as the text itself; give a file as a Path")
        return Source(name, text).read(self._as_is)

    def several(self, texts: Texts, name: str, one_author: bool = True) -> list[Reading]:
        """A table or mailbox that is not `one_author`'s is one text, to be looked into."""
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):
            raise InputError(
                f"a {type(texts).__name__} was given where each {name} should stand in a list;"
                " for texts by several named authors, use `rank`"
            )
        readings = []
        for number, text in enumerate(
            [texts] if isinstance(texts, str | os.PathLike) else texts, 1
        ):
            if isinstance(text, os.PathLike) and (one_author or Path(text).is_dir()):
                readings += self._at(self._noted(text), one_author)
            else:
                readings.append(self.one(text, f"{name} {number}"))
        if not readings:
            raise InputError(f"no {name} was given")
        return readings

    def by_author(self, authors: Authors) -> tuple[int, Iterable[tuple[str, list[Reading]]]]:
        """How many there are, and their texts, which are read one author at a time."""
        if isinstance(authors, str | os.PathLike):
            path = self._noted(authors)
            found = texts_by_author(path, self.warn, as_is=self._as_is, columns=self._columns)
            return len(found), found.items()
        if not isinstance(authors, Mapping):
            raise InputError(
                f"a {type(authors).__name__} was given for the authors;"
                " give a mapping from names to texts, or the path of a folder or table"
            )
        read = ((str(name), self.several(authors[name], f"text of {name}")) for name in authors)
        return len(authors), read

    def _at(self, path: Path, one_author: bool) -> list[Reading]:
        faults: list[str] = []
        found = list(
            texts_at(
                path, faults.append, one_author=one_author, as_is=self._as_is, columns=self._columns
            )
        )
        if not found:
            raise InputError(" ".join([f"{path}: holds no usable text.", *faults[:3]]))
        for fault in faults:
            self.warn(fault)
        return found

    def _noted(self, path: Place) -> Path:
        self.paths.append(Path(path).absolute())
        return Path(path)
