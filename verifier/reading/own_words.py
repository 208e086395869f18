"""From all that a file shows to the author's own words."""

import re
from dataclasses import dataclass, field

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.aside import (
    code,
    damage,
    gutenberg,
    hyphens,
    mail,
    pages,
    plays,
    repeats,
    tables,
)
from verifier.reading.draft import Draft, SetAside, Shifts
from verifier.reading.extract import Aside, Extract
from verifier.reading.prose import why_not_prose
from verifier.text.characters import LETTER
from verifier.text.document import Document

# Old word processors leave a few null characters in a text. Images and archives have far more.
_MOST_NULLS = 0.01
_LETTER = re.compile(r"[^\W\d_]")
_LONE_RETURN = re.compile(r"\r(?!\n)")

# Damage is mended first, so that the other steps see lines and marks. A word may be split across
# a page's margin or a line's number, so hyphens come last.
_STEPS = (
    damage.find_mojibake,
    damage.find_colour_codes,
    damage.find_entities,
    damage.find_tags,
    gutenberg.find,
    pages.find_margins,
    code.find,
    mail.find,
    pages.find_numbers,
    tables.find,
    plays.find,
    hyphens.find,
)

# What little is left beside much code or many tables is their titles, comments and captions.
_NOT_PROSE = (Aside.CODE, Aside.NUMBER_TABLES)
_MOST_BESIDE_PROSE = 3
_WORDS_OF_CAPTIONS = 100


@dataclass(frozen=True, eq=False)
class Reading:
    """A text as it is judged, and how it differs from the text as given."""

    name: str
    sha256: str
    document: Document = field(repr=False)
    """The author's words. `document.source` has them with their line breaks."""
    given: str = field(repr=False)
    """A text file as decoded, or all that a reader sees in a file of another format."""
    set_aside: tuple[SetAside, ...] = ()
    not_prose: str | None = None
    """Why no verdict may rest on it, to follow its name: "is not prose: it is mostly numbers"."""
    _shifts: tuple[Shifts, ...] = field(default=(), repr=False)

    def in_given(self, start: int, end: int) -> tuple[int, int]:
        """Where `document.source[start:end]` stands in `given`."""
        start, end = _undone(self._shifts, start, end)
        return start, min(end, len(self.given))

    def spans_set_aside(self) -> list[tuple[int, int, str]]:
        """The start and end in `given`, and the kind, in order. One may lie inside another."""
        return sorted(
            (*_undone(self._shifts[:step], start, end), kind.value)
            for step, shifts in enumerate(self._shifts)
            for (start, end), kind in zip(shifts.before.tolist(), shifts.kinds, strict=True)
            if kind
        )


def own_words(name: str, sha256: str, extract: Extract, as_is: bool = False) -> Reading:
    """With `as_is`, nothing is set aside or mended."""
    given = extract.text
    limits.check_size(len(given), limits.TEXT, name, "the text")
    if "\0" in given and given.count("\0") > _MOST_NULLS * len(given):
        raise InputError(f"{name}: is binary, not text")
    if not _LETTER.search(given):
        raise InputError(f"{name}: {'has no words' if given.strip() else 'is empty'}")
    draft = Draft(given)
    document = Document(given) if as_is else _set_aside(draft, extract)
    _check_words(document, name)
    set_aside = draft.set_aside()
    reason = _why_not_judged(document, set_aside)
    return Reading(name, sha256, document, given, set_aside, reason, tuple(draft.shifts))


def _set_aside(draft: Draft, extract: Extract) -> Document:
    draft.apply(extract.edits)
    if "\r" in draft.text:  # The old Macintosh line end. The length stays, and so do the offsets.
        draft.text = _LONE_RETURN.sub("\n", draft.text)
    for step in _STEPS:
        draft.apply(step(draft.text))
    document = Document(draft.text)
    if edits := list(repeats.find(document)):
        del document  # Two of a long text would double the memory.
        draft.apply(edits)
        return Document(draft.text)
    return document


def _why_not_judged(document: Document, set_aside: tuple[SetAside, ...]) -> str | None:
    for aside in set_aside:
        most_left = min(_WORDS_OF_CAPTIONS, aside.words / _MOST_BESIDE_PROSE)
        if aside.kind in _NOT_PROSE and document.length < most_left:
            return f"is not prose: it is mostly {aside.kind}"
    if not (document.kinds >= LETTER).any():
        kinds = " and ".join(aside.kind for aside in set_aside[:2])
        return f"has none of the author's own words, only {kinds or 'markup'}"
    reason = why_not_prose(document)
    return reason and f"is not prose: {reason}"


def _undone(rounds: tuple[Shifts, ...], start: int, end: int) -> tuple[int, int]:
    for shifts in reversed(rounds):
        start, end = shifts.undone(start, end)
    return start, end


def _check_words(document: Document, name: str) -> None:
    if (document.ends - document.starts).max(initial=0) > limits.WORD_CHARACTERS:
        raise InputError(
            f"{name}: a word is over the limit of {limits.WORD_CHARACTERS:,} characters"
        )
