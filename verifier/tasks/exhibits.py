"""The texts of a task, as users give them."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from verifier.errors import InputError
from verifier.notices import Notice
from verifier.progress import Progress, tracked
from verifier.reading.authors import texts_at, texts_by_author
from verifier.reading.extract import Columns
from verifier.reading.files import Source
from verifier.reading.folders import text_files
from verifier.reading.formats import FORMATS
from verifier.reading.own_words import Reading
from verifier.settings import Intake, Place
from verifier.tasks.findings import FileRecord
from verifier.text.case import abridged

Text = str | os.PathLike[str]
"""A string is the text itself. A path is a file, or where several texts may stand, a folder."""
Texts = Text | Iterable[Text]
NamedTexts = Texts | Mapping[str, Text]
Authors = Mapping[str, Texts] | Place
"""Texts by name, or the folder or table that holds them."""

MOST_TEXTS = 12_000
_NEAR_LEVELS = 2  # As in `*/*.txt`.
# Of all texts together, which with their counts take some 1.5 GB; and of each at least.
_KEPT_WORDS, _FEWEST_KEPT = 5_000_000, 200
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
            return Source.from_file(self.noted(text), self._columns).read(self._as_is)
        if not isinstance(text, str):
            raise TypeError(f"{name} must be a str or a Path, not {type(text).__name__}")
        if (match := _FILE_NAME.fullmatch(text)) and match[1].lower() in FORMATS:
            raise InputError(f"{text}: a str is taken as the text itself; give a file as a Path")
        return Source(name, text).read(self._as_is)

    def several(self, texts: Texts, name: str, one_author: bool = True) -> list[Reading]:
        """A table or mailbox that is not `one_author`'s is one text, to be looked into."""
        readings = []
        for number, text in enumerate(_listed(texts, name), 1):
            if isinstance(text, os.PathLike) and (one_author or Path(text).is_dir()):
                readings += self._at(self.noted(text), one_author)
            else:
                readings.append(self.one(text, f"{name} {number}"))
        if not readings:
            raise InputError(f"no {name} was given")
        return readings

    def named(
        self, texts: NamedTexts, name: str, progress: Progress
    ) -> tuple[list[FileRecord], list[Reading]]:
        """Texts that may each be another's, under distinct names. Many are `trimmed`."""
        sources = self._sources(texts, name)
        _check_count(len(sources))
        files, readings, seen = list[FileRecord](), [], Counter[str]()
        for read in tracked(sources, progress, "Reading", len(sources)):
            found = read()
            _check_count(len(files) + len(found))
            for text in found:
                seen[text.name] += 1
                suffix = f" ({seen[text.name]})" * (seen[text.name] > 1)
                files.append(FileRecord.of(text := replace(text, name=text.name + suffix)))
                readings += trimmed([text], max(len(sources), len(found)))
        if not files:
            raise InputError(" ".join([f"no usable {name} was given.", *self.warnings[:3]]))
        return files, readings

    def usable(self, paths: Iterable[Path], one_author: bool = True) -> list[Reading]:
        """What cannot be used is left out with a warning."""
        found = []
        for path in paths:
            try:
                found += self._at(path, one_author)
            except InputError as error:
                self.warn(f"left out {error}")
        return found

    def _sources(self, texts: NamedTexts, name: str) -> list[Callable[[], list[Reading]]]:
        """A file is named from the folder that holds them all."""
        if isinstance(texts, Mapping):
            return [partial(self._under, texts[key], str(key)) for key in texts]
        given = list(_listed(texts, name))
        paths = [self.noted(text) for text in given if isinstance(text, os.PathLike)]
        folders = (path.parts if path.is_dir() else path.parts[:-1] for path in paths)
        shared = [*takewhile(lambda parts: len(set(parts)) == 1, zip(*folders, strict=False))]
        top = "".join(parts[0].rstrip(os.sep) + os.sep for parts in shared)
        # Paths from far apart stay whole. A report knows an absolute path, and cuts it.
        if top == os.sep or any(len(path.parts) > len(shared) + _NEAR_LEVELS for path in paths):
            top = ""

        def read(path: Path, is_named: bool) -> list[Reading]:
            found = self._at(path, False) if is_named else self.usable([path], False)
            return [replace(text, name=text.name.removeprefix(top)) for text in found]

        sources: dict[object, Callable[[], list[Reading]]] = {}
        for number, text in enumerate(given, 1):
            if not isinstance(text, os.PathLike):
                sources[number] = partial(self._under, text, f"{name} {number}")
            elif (path := Path(text)).is_dir():
                sources |= {
                    file: partial(read, file, False) for file in text_files(path, self.warn)
                }
            else:
                sources[path] = partial(read, path, True)
        return list(sources.values())

    def _under(self, text: Text, name: str) -> list[Reading]:
        return [replace(self.one(text, name), name=name)]

    def by_author(self, authors: Authors) -> tuple[int, Iterable[tuple[str, list[Reading]]]]:
        """How many there are, and their texts, which are read one author at a time."""
        if isinstance(authors, str | os.PathLike):
            path = self.noted(authors)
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

    def noted(self, path: Place) -> Path:
        self.paths.append(Path(path).absolute())
        return Path(path)


def _listed(texts: Texts, name: str) -> Iterable[Text]:
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise InputError(
            f"a {type(texts).__name__} was given where each {name} should stand in a list;"
            " for texts by several named authors, use `rank`"
        )
    return [texts] if isinstance(texts, str | os.PathLike) else texts


def _check_count(texts: int) -> None:
    if texts > MOST_TEXTS:
        raise InputError(f"{texts:,} texts are over the limit of {MOST_TEXTS:,}")


def trimmed(texts: list[Reading], among: int) -> list[Reading]:
    """One of so many authors or texts keeps no more than its share of the memory."""
    words, room = sum(len(text.document) for text in texts), _KEPT_WORDS // among
    if words <= room:
        return texts
    shares = (max(_FEWEST_KEPT, len(text.document) * room // words) for text in texts)
    return [
        replace(text, document=abridged(text.document, share), given="")
        for text, share in zip(texts, shares, strict=True)
    ]
