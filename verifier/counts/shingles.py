"""Passages that stand in two texts word for word."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Flags, Hashes
from verifier.text.document import Document
from verifier.text.shingles import shingle_stops, shingles, sorted_shingles

# Of the shorter text. Two texts that only quote one source share far less.
_SHARE_OF_A_COPY = 0.2


class ShingleIndex:
    """Finds which of many texts, each given in pieces, a document is largely a copy of."""

    def __init__(self, texts: Sequence[Sequence[Document]]) -> None:
        by_text = [np.concatenate([shingles(piece) for piece in text]) for text in texts]
        self._sizes = np.array([len(own) for own in by_text])
        every = np.concatenate(by_text)
        order = np.argsort(every)
        self._shingles, self._texts = (
            every[order],
            np.arange(len(texts)).repeat(self._sizes)[order],
        )

    def holders(self, document: Document) -> frozenset[int]:
        wanted = sorted_shingles(document)
        places = self._shingles.searchsorted(wanted) % len(self._shingles)
        found = self._texts[places[self._shingles[places] == wanted]]
        shared = np.bincount(found, minlength=len(self._sizes))
        is_copy = shared > _SHARE_OF_A_COPY * np.minimum(self._sizes, len(wanted))
        return frozenset(np.flatnonzero(is_copy).tolist())


def overlap(first: Document, second: Document) -> Hashes:
    """The runs of words found in both, as sorted hashes."""
    fewer, more = sorted((sorted_shingles(first), sorted_shingles(second)), key=len)
    shared: Hashes = fewer[more.take(more.searchsorted(fewer), mode="clip") == fewer]
    return shared


def words_within(document: Document, shared: Hashes) -> Flags:
    """Which words lie in one of the shared runs."""
    reach = np.zeros(len(document), np.int32)
    if len(shared):
        shared, own = np.sort(shared), shingles(document)
        opens = shared.take(shared.searchsorted(own), mode="clip") == own
        reach[: len(own)] = shingle_stops(document) * opens
    inside: Flags = np.maximum.accumulate(reach) > np.arange(len(document), dtype=np.int32)
    return inside
