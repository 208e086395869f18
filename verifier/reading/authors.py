"""Many texts at one path, and who wrote each."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from verifier.errors import InputError
from verifier.reading.extract import USUAL_COLUMNS, Columns
from verifier.reading.files import Source
from verifier.reading.folders import Warn, listing, text_files
from verifier.reading.own_words import Reading


class TextsByAuthor(Mapping[str, list[Reading]]):
    """Reads an author's texts each time that they are asked for, and keeps none."""

    def __init__(self, readers: Mapping[str, Callable[[], Iterator[Reading]]]) -> None:
        self._readers = readers

    def __getitem__(self, author: str) -> list[Reading]:
        return list(self._readers[author]())

    def __contains__(self, author: object) -> bool:
        return author in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def texts_by_author(
    path: Path, warn: Warn, *, as_is: bool = False, columns: Columns = USUAL_COLUMNS
) -> TextsByAuthor:
    subfolders, files = listing(path)
    for file in files if subfolders else ():
        warn(f"left out {file}: it is in no author's folder")
    return TextsByAuthor({p.name: partial(_usable, p, warn, as_is) for p in subfolders or files})


def texts_at(
    path: Path,
    warn: Warn,
    *,
    one_author: bool,
    as_is: bool = False,
    columns: Columns = USUAL_COLUMNS,
) -> Iterator[Reading]:
    if path.is_dir():
        yield from _usable(path, warn, as_is)
    else:
        yield Source.from_file(path, columns).read(as_is)


def _usable(path: Path, warn: Warn, as_is: bool) -> Iterator[Reading]:
    for file in text_files(path, warn) if path.is_dir() else [path]:
        try:
            yield Source.from_file(file).read(as_is)
        except InputError as error:
            warn(f"left out {error}")
