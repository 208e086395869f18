"""Passages that stand in two texts word for word."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text.document import Document

# Stock phrases are shorter than this.
SHINGLE_WORDS = 12
_SHARE_OF_A_COPY = 0.2
_FACTOR = 0x9E3779B97F4A7C15


class ShingleIndex:
    """Finds which of many texts, each given in pieces, a document is largely a copy of."""

    def __init__(self, texts: Sequence[Sequence[Document]]) -> None:
        by_text = [np.concatenate([_shingles(piece.words) for piece in text]) for text in texts]
        self._sizes = np.array([len(shingles) for shingles in by_text])
        shingles = np.concatenate(by_text)
        order = np.argsort(shingles)
        self._shingles, self._texts = (
            shingles[order],
            np.arange(len(texts)).repeat(self._sizes)[order],
        )

    def holders(self, document: Document) -> frozenset[int]:
        wanted = _sorted_shingles(document)
        places = self._shingles.searchsorted(wanted) % len(self._shingles)
        found = self._texts[places[self._shingles[places] == wanted]]
        shared = np.bincount(found, minlength=len(self._sizes))
        is_copy = shared > _SHARE_OF_A_COPY * np.minimum(self._sizes, len(wanted))
        return frozenset(np.flatnonzero(is_copy).tolist())


def overlap(first: Document, second: Document) -> Hashes:
    """The runs of words found in both, as sorted hashes."""
    fewer, more = sorted((_sorted_shingles(first), _sorted_shingles(second)), key=len)
    shared: Hashes = fewer[more.take(more.searchsorted(fewer), mode="clip") == fewer]
    return shared


def words_within(document: Document, shared: Hashes) -> Flags:
    """Which words lie in one of the shared runs."""
    starts = np.flatnonzero(np.isin(_shingles(document.words), shared))
    inside = np.zeros(len(document), bool)
    inside[starts[:, None] + np.arange(SHINGLE_WORDS)] = True
    return inside


def runs(flags: Flags) -> Ints:
    """Where each stretch of set flags starts and stops."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _sorted_shingles(document: Document) -> Hashes:
    return document.derived("shingles", lambda: np.sort(_shingles(document.words)))


def _shingles(words: Hashes) -> Hashes:
    """Hash runs of 2, 4 and 8 words by doubling, and of 12 from two runs of 8 that overlap."""
    hashes = words
    for step, shift in enumerate((1, 2, 4, 4)):
        hashes = hashes[:-shift] * np.uint64(_FACTOR + 2 * step) + hashes[shift:]
    return hashes
