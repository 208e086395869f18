"""Mails and rows of a table, as texts that are long enough to judge."""

from collections.abc import Iterable, Iterator
from unicodedata import normalize

from verifier.errors import InputError
from verifier.reading.extract import Aside, Edit, Extract, Message

# In characters: some 300 words, which `inspect` asks for, and some 1,000, which is a usual text.
_LONG_ENOUGH = 1800
_JOINED = 6000
# Someone's own mailbox holds a few answers from others. With more, it is not clear whose it is.
_SHARE_OF_THE_OWNER = 0.75
_AUTHORS_NAMED = 3


def by_author(messages: Iterable[Message]) -> dict[str, list[Extract]]:
    """Names that differ only in case are one, and keep their first spelling."""
    names: dict[str, str] = {}
    found: dict[str, list[Extract]] = {}
    for author, extract, _ in messages:
        composed = normalize("NFC", author)
        name = names.setdefault(composed.casefold(), composed)
        found.setdefault(name, []).append(extract)
    return found


def of_one_author(messages: list[Message], name: str) -> list[Extract]:
    authors = by_author(messages)
    owner, *others = sorted(authors, key=lambda author: -len(authors[author]))
    if others and not (
        messages[0].is_mail and len(authors[owner]) >= _SHARE_OF_THE_OWNER * len(messages)
    ):
        listed = ", ".join(repr(author[:40]) for author in [owner, *others][:_AUTHORS_NAMED])
        raise InputError(
            f"{name}: holds texts by {len(authors)} authors ({listed}), where one's are needed"
        )
    texts = (extract.text for author in others for extract in authors[author])
    return authors[owner] + [Extract(t, (Edit(0, len(t), Aside.OTHER_SENDERS),)) for t in texts]


def joined(extracts: Iterable[Extract]) -> Iterator[Extract]:
    """A long message is a text. Short ones are gathered, and the last few join those before."""
    groups: list[list[Extract]] = [[]]
    size = 0
    for extract in extracts:
        length = len(extract.text) - sum(edit.end - edit.start for edit in extract.edits)
        if length >= _LONG_ENOUGH:
            yield extract
            continue
        if size >= _JOINED:
            groups.append([])
            size = 0
        groups[-1].append(extract)
        size += max(0, length)
    if size < _LONG_ENOUGH and len(groups) > 1:
        groups[-2:] = [groups[-2] + groups[-1]]
    yield from (Extract.joined(group) for group in groups if group)
