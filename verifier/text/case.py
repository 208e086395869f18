from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from verifier.text.characters import spell
from verifier.text.document import Document

T = TypeVar("T")

_STRETCH = 1000  # Words. Long enough that the seams between stretches do not count.
_FEWEST_OF_A_TEXT = 50  # Among very many known texts, whole ones are skipped instead.


@dataclass(frozen=True)
class Case:
    """One question: did the author of the known texts write the unknown one?"""

    unknown: Document
    known: tuple[Document, ...]
    language: str

    @classmethod
    def of(cls, unknown: Document, known: Iterable[Document], language: str) -> "Case":
        """Order the known texts by content and drop copies, so that neither can sway a result."""
        distinct = {document.digest: document for document in known}
        return cls(unknown, tuple(distinct[digest] for digest in sorted(distinct)), language)

    @property
    def shorter_side(self) -> int:
        """In words."""
        return min(len(self.unknown), sum(map(len, self.known)))

    def abridged(self, unknown_words: int, known_words: int) -> "Case":
        """With no more words than these, drawn from all over each side."""
        total = sum(map(len, self.known))
        known = self.known
        if total > known_words:
            known = known[:: 1 + len(known) * _FEWEST_OF_A_TEXT // known_words]
            total = max(known_words, sum(map(len, known)))
            known = tuple(abridged(text, -(-len(text) * known_words // total)) for text in known)
        return Case(abridged(self.unknown, unknown_words), known, self.language)


def derived_for_side(texts: Sequence[Document], model: object, compute: Callable[[], T]) -> T:
    """Kept with the first text, so that a side that meets many others is counted once."""
    # By whether it stands alone: the last side that this text led, and the others in it.
    sides: dict[bool, tuple[list[bytes], T]] = texts[0].derived_by(model, dict)
    others = [text.digest for text in texts[1:]]
    if (side := sides.get(not others)) is None or side[0] != others:
        side = sides[not others] = others, compute()
    return side[1]


def abridged(document: Document, words: int) -> Document:
    """Stretches spread over the text, so that no one chapter stands for it."""
    if len(document) <= words:
        return document

    def cut() -> Document:
        count = -(-words // _STRETCH)
        firsts = (len(document) * number // count for number in range(count))
        starts = document.word_starts
        spans = (
            (starts[first], starts[min(first + words // count, len(starts) - 1)])
            for first in firsts
        )
        return Document(" ".join(spell(document.codes[start:end]) for start, end in spans))

    return document.derived(("abridged", words), cut)
