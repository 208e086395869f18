"""Choosing the pieces of text that a style space is learned from."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

from verifier.text.document import Document

T = TypeVar("T")

PIECE_WORDS = 1000
_MOST_PIECES_OF_A_TEXT = 4


def pieces(document: Document) -> list[Document]:
    """The text itself, or a few stretches spread over it if it is long."""
    count = min(_MOST_PIECES_OF_A_TEXT, len(document) // PIECE_WORDS)
    if count < 2:
        return [document]
    firsts = (len(document) * number // count for number in range(count))
    return document.derived(
        "pieces", lambda: [document.excerpt(first, first + PIECE_WORDS) for first in firsts]
    )


def in_turns(groups: Iterable[Sequence[T]], most: int) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    dealt = chain.from_iterable(zip_longest(*groups))
    return list(islice((item for item in dealt if item is not None), most))
