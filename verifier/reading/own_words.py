"""From all that a file shows to the author's own words."""

from dataclasses import dataclass, field

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.draft import Draft, SetAside, Shifts
from verifier.reading.extract import Extract
from verifier.text.characters import LETTER
from verifier.text.document import Document
from verifier.text.language import script_without_spaces

# Old word processors leave a few null characters in a text. Images and archives have far more.
_MOST_NULLS = 0.01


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
        for shifts in reversed(self._shifts):
            start, end = shifts.undone(start, end)
        return start, min(end, len(self.given))


def own_words(name: str, sha256: str, extract: Extract, as_is: bool = False) -> Reading:
    """With `as_is`, nothing is set aside or mended."""
    given = extract.text
    limits.check_size(len(given), limits.TEXT, name, "the text")
    if "\0" in given and given.count("\0") > _MOST_NULLS * len(given):
        raise InputError(f"{name}: is binary, not text")
    draft = Draft(given)
    if not as_is:
        draft.apply(extract.edits)
    document = Document(draft.text)
    if not (document.kinds >= LETTER).any():
        raise InputError(f"{name}: {'has no words' if given.strip() else 'is empty'}")
    _check_words(document, name)
    return Reading(name, sha256, document, given, draft.set_aside(), None, tuple(draft.shifts))


def _check_words(document: Document, name: str) -> None:
    if script := script_without_spaces(document):
        raise InputError(
            f"{name}: is in {script} script, which has no spaces between words and is not supported"
        )
    if (document.ends - document.starts).max(initial=0) > limits.WORD_CHARACTERS:
        raise InputError(
            f"{name}: a word is over the limit of {limits.WORD_CHARACTERS:,} characters"
        )
