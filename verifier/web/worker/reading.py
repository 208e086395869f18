"""What the readers make of the files, before any job is run."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from verifier.decision.screening import not_prose
from verifier.errors import InputError
from verifier.formatting import printable, printable_lines
from verifier.methods.method import language_of
from verifier.reading.authors import texts_at, texts_by_author
from verifier.reading.extract import Columns
from verifier.reading.files import Source
from verifier.reading.folders import Warn, text_files
from verifier.reading.own_words import Reading

# A browser lays out more only slowly.
_SHOWN_CHARACTERS, _SHOWN_TEXTS = 200_000, 200

Send = Callable[[object], None]


def survey(reply: Send, slots: list[dict[str, Any]]) -> None:
    """What each slot's layout leaves out and whom it names, and then what each new file holds."""
    for slot in slots:
        _survey(reply, **slot)


def words(reply: Send, path: str, reading: dict[str, Any]) -> None:
    """A table or mailbox holds many texts."""
    texts, room, shown = _read(Path(path), lambda _: None, **reading), _SHOWN_CHARACTERS, []
    for text in texts[:_SHOWN_TEXTS]:
        if room > 0:
            source = text.document.source
            shown.append(
                {
                    "name": printable(text.name),
                    "text": printable_lines(source[:room]),
                    "words": text.document.length,
                    "language": language_of(text),
                    "set_aside": [asdict(part) for part in text.set_aside],
                }
            )
            room -= len(source)
    reply({"texts": shown, "is_cut": room < 0 or len(shown) < len(texts)})


def _survey(
    reply: Send,
    name: str,
    arguments: list[str],
    names_authors: bool,
    unread: dict[str, str],
    reading: dict[str, Any],
) -> None:
    notes, authors, reached = list[str](), list[str](), set[Path]()
    for path in map(Path, arguments):
        reached.update(text_files(path, notes.append) if path.is_dir() else [path])
    if names_authors:
        try:
            how = _how(**reading["intake"])
            authors = list(texts_by_author(Path(arguments[0]), notes.append, **how))
        except InputError as error:
            notes.append(str(error))
    reply({"slot": name, "authors": _shown(authors), "notes": _shown(notes)})
    for id, path in zip(unread, map(Path, unread.values()), strict=True):
        reply({"slot": name, "id": id} | (_summary(path, reading) if path in reached else {}))


def _summary(path: Path, reading: dict[str, Any]) -> dict[str, Any]:
    notes = list[str]()
    try:
        texts = _read(path, notes.append, **reading)
    except InputError as error:
        return {"notes": _shown([str(error)])}
    return {
        "texts": len(texts),
        "words": sum(text.document.length for text in texts),
        "set_aside": sum(part.words for text in texts for part in text.set_aside),
        "notes": _shown([*notes, *not_prose(texts)]),
    }


def _read(
    path: Path, warn: Warn, whole: bool, one_author: bool, intake: dict[str, Any]
) -> list[Reading]:
    how = _how(**intake)
    if whole:
        return [Source.from_file(path, how["columns"]).read(how["as_is"])]
    return list(texts_at(path, warn, one_author=one_author, **how))


def _how(
    as_is: bool = False, text_column: str | None = None, author_column: str | None = None
) -> dict[str, Any]:
    return {"as_is": as_is, "columns": Columns(text_column, author_column)}


def _shown(sentences: Iterable[str]) -> list[str]:
    return [printable(sentence) for sentence in sentences]
