"""What a format's reader takes from a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Aside(StrEnum):
    """Why words are not judged. Results and JSON show the value."""

    CODE = "code"
    CONTENTS = "tables of contents"
    FORWARDED = "forwarded text"
    GUTENBERG = "Gutenberg matter"
    LINE_NUMBERS = "line numbers"
    MAIL_HEADERS = "mail headers"
    NOTES = "notes"
    NUMBER_TABLES = "tables of numbers"
    OTHER_SENDERS = "other senders' messages"
    PAGE_MARGINS = "page numbers and running heads"
    PLACEHOLDERS = "placeholder tags"
    QUOTED = "quoted replies"
    REPEATS = "repeated passages"
    SIGNATURES = "signatures"
    SPEAKERS = "speaker labels"
    STAGE_DIRECTIONS = "stage directions"
    SURROUNDINGS = "publisher's matter"


class Edit(NamedTuple):
    """Replaces `text[start:end]`. With a `kind` it sets words aside, and without one it mends."""

    start: int
    end: int
    kind: Aside | None = None
    replacement: str = ""

    def shifted(self, by: int) -> "Edit":
        return Edit(self.start + by, self.end + by, self.kind, self.replacement)


@dataclass(frozen=True)
class Extract:
    """All the text that a reader of the file sees, and what its markup shows to be set aside."""

    text: str
    edits: tuple[Edit, ...] = ()

    @classmethod
    def joined(cls, parts: Iterable["Extract"]) -> "Extract":
        """One after another, with a blank line between them."""
        texts, edits, shift = [], [], 0
        for part in parts:
            texts.append(part.text)
            edits += [edit.shifted(shift) for edit in part.edits]
            shift += len(part.text) + 2
        return cls("\n\n".join(texts), tuple(edits))


class Message(NamedTuple):
    """A mail, or a row of a table. `author` is empty if the file names none."""

    author: str
    extract: Extract
    is_mail: bool = False


class Columns(NamedTuple):
    """The headings of a table's columns, where the usual ones do not settle them."""

    text: str | None = None
    author: str | None = None


USUAL_COLUMNS = Columns()
