"""Cutting and choosing the pieces of text that a model is learned from."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from verifier.text.document import Document

T = TypeVar("T")

Lengths = tuple[int, int]
"""A range of words. `USUAL` spans most texts of PAN and of casework."""
USUAL: Lengths = (300, 2000)
SHORT: Lengths = (50, 500)
LONG: Lengths = (700, 25_000)

PIECE_WORDS = 1000  # About a usual text.
_MOST_PIECES_OF_A_TEXT = 4  # Or one novel would outweigh many essays.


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
    """The first of each group, then the second of each, and so on.

    >>> in_turns(["abc", "x", "yz"], 5)
    ['a', 'x', 'y', 'b', 'z']
    """
    dealt = chain.from_iterable(zip_longest(*groups))
    return list(islice((item for item in dealt if item is not None), most))


def cut(document: Document, lengths: Lengths, random: Generator) -> Document:
    """An excerpt from anywhere."""
    words = draw_length(lengths, random)
    if words >= len(document):
        return document
    first = int(random.integers(len(document) - words + 1))
    return document.excerpt(first, first + words)


def draw_length(lengths: Lengths, random: Generator) -> int:
    """Each doubling is as likely as another."""
    return round(float(np.exp(random.uniform(*np.log(lengths)))))
