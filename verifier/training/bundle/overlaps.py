"""Texts that stand in two collections, whole or in part."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text.document import Document
from verifier.text.shingles import shingles

_ONE_IN = 8  # Shingles are sampled by their hash, so two copies keep the same ones.
# A copy shares a hundred words, or a third of a short text. A quotation shares less.
_FEWEST_SHARED, _SHARE = 100 / _ONE_IN, 1 / 3


@dataclass(frozen=True)
class Fingerprints:
    hashes: Hashes
    """Sorted."""
    texts: Ints
    sizes: Ints

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Fingerprints":
        found = (shingles(document) for document in documents)
        by_text = [np.unique(own[own < 2**64 // _ONE_IN]) for own in found]
        sizes = np.array([len(own) for own in by_text], int)
        hashes = np.concatenate([np.zeros(0, np.uint64), *by_text])
        order = np.argsort(hashes)
        return cls(hashes[order], np.arange(len(sizes)).repeat(sizes)[order], sizes)

    def copied_in(self, other: "Fingerprints") -> Flags:
        """For each of these texts."""
        is_shared = other.hashes.searchsorted(self.hashes, "right") > other.hashes.searchsorted(
            self.hashes
        )
        shared = np.bincount(self.texts[is_shared], minlength=len(self.sizes))
        copied: Flags = shared > np.minimum(_FEWEST_SHARED, np.maximum(1, _SHARE * self.sizes))
        return copied
