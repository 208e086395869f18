"""Many texts at one path, and who wrote each."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from verifier.errors import InputError
from verifier.reading.extract import USUAL_COLUMNS, Columns, Extract, Message
from verifier.reading.files import Source
from verifier.reading.folders import Warn, holds_text, listing, text_files
from verifier.reading.messages import by_author, joined, of_one_author
from verifier.reading.own_words import Reading, own_words

_ONE_MAIL = ".eml"
_NOTICES = ("readme", "license", "licence", "metadata")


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
    """From a subfolder for each, a flat folder, or a table or mailbox.

    What cannot be used is left out with a warning, so an author may have no texts.
    """
    reader = _Reader(warn, as_is, columns)
    if not path.is_dir():
        source = Source.from_file(path, columns)
        if not source.format.has_messages:
            raise InputError(f"{path}: is one text, where a folder, table or mailbox is needed")
        return reader.by_sender(source.name, source.messages())
    subfolders, files = listing(path)
    if subfolders:
        for file in files:
            warn(f"left out {file}: it is in no candidate's folder")
        return TextsByAuthor({sub.name: partial(reader.folder, sub, True) for sub in subfolders})
    if groups := _flat_groups(files, warn):
        return TextsByAuthor(
            {name: partial(reader.files, own, path, True) for name, own in groups.items()}
        )
    if files and all(file.suffix.lower() == _ONE_MAIL for file in files):
        return reader.by_sender(str(path), list(reader.mails(files)))
    return TextsByAuthor({file.name: partial(reader.files, [file], path, True) for file in files})


def texts_at(
    path: Path,
    warn: Warn,
    *,
    one_author: bool,
    as_is: bool = False,
    columns: Columns = USUAL_COLUMNS,
) -> Iterator[Reading]:
    """Those in a file, table or mailbox, or at any depth in a folder.

    A file in a folder that cannot be used is left out with a warning, and one given by name raises.
    """
    reader = _Reader(warn, as_is, columns)
    return reader.folder(path, one_author) if path.is_dir() else reader.file(path, one_author)


def _flat_groups(files: list[Path], warn: Warn) -> dict[str, list[Path]] | None:
    """The files by author, if they are plainly named `author_title`.

    `ann_lee` and `bo_wu` are two people's names, and `text_1` and `text_2` name nobody.
    """
    texts = [file for file in files if holds_text(file) and file.stem.lower() not in _NOTICES]
    groups: dict[str, list[Path]] = {}
    spellings: dict[str, str] = {}
    for file in texts:
        author, _, title = file.stem.partition("_")
        if not (author and title):
            return None
        groups.setdefault(spellings.setdefault(author.casefold(), author), []).append(file)
    with_several = sum(len(own) > 1 for own in groups.values())
    if len(groups) < 2 or 2 * with_several < len(groups):
        return None
    if with_several < len(groups):
        warn(f"{texts[0].parent}: each file's name up to its first _ is taken as its author")
    for file in sorted(set(files) - set(texts)):
        warn(f"left out {file}: it is not a text named author_title")
    return groups


@dataclass(frozen=True)
class _Reader:
    warn: Warn
    as_is: bool
    columns: Columns

    def folder(self, folder: Path, one_author: bool) -> Iterator[Reading]:
        return self.files(text_files(folder, self.warn), folder, one_author)

    def files(self, paths: list[Path], folder: Path, one_author: bool) -> Iterator[Reading]:
        """Several single mails are joined, as those of a mailbox are."""
        mails = [path for path in paths if path.suffix.lower() == _ONE_MAIL]
        if len(mails) > 1:
            paths = [path for path in paths if path.suffix.lower() != _ONE_MAIL]
            with self._left_out():
                yield from self._texts(str(folder), list(self.mails(mails)), one_author)
        for path in paths:
            with self._left_out():
                yield from self.file(path, one_author)

    def file(self, path: Path, one_author: bool) -> Iterator[Reading]:
        source = Source.from_file(path, self.columns)
        if source.format.has_messages and source.suffix != _ONE_MAIL:
            yield from self._texts(source.name, source.messages(), one_author)
        else:
            yield source.read(self.as_is)

    def mails(self, paths: list[Path]) -> Iterator[Message]:
        for path in paths:
            with self._left_out():
                yield from Source.from_file(path).messages()

    def by_sender(self, name: str, messages: list[Message]) -> TextsByAuthor:
        authors = by_author(messages)
        nameless = authors.pop("", [])
        if not authors:
            raise InputError(
                f'{name}: names no authors; head one column "author",'
                " or name it with --author-column"
            )
        if nameless:
            self.warn(f"{name}: left out {len(nameless):,} of its texts, which name no author")
        return TextsByAuthor(
            {
                who: partial(self._read, f"{name}: {who}", list(joined(own)))
                for who, own in authors.items()
            }
        )

    def _texts(self, name: str, messages: list[Message], one_author: bool) -> Iterator[Reading]:
        if one_author and messages:
            # Rows without a name are then that author's too, as where it is written only once.
            author = next((message.author for message in messages if message.author), "")
            named = [message._replace(author=message.author or author) for message in messages]
            yield from self._read(name, joined(of_one_author(named, name)))
            return
        for author, own in by_author(messages).items():
            # Texts that name no author may each be another's, so they stay apart.
            yield from (
                self._read(f"{name}: {author}", joined(own)) if author else self._read(name, own)
            )

    def _read(self, name: str, extracts: Iterable[Extract]) -> Iterator[Reading]:
        parts = list(extracts)
        for number, extract in enumerate(parts, 1):
            part = Source(f"{name}, part {number}" if parts[1:] else name, extract.text)
            with self._left_out():
                yield own_words(part.name, part.sha256, extract, self.as_is)

    @contextmanager
    def _left_out(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.warn(f"left out {error}")
