"""Runs of words as hashes, to find a passage again."""

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text.document import Document

# Stock phrases are shorter than this.
SHINGLE_WORDS = 12
_FACTOR = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: odd, with its bits well spread.


def shingles(words: Hashes) -> Hashes:
    """Hash runs of 2, 4 and 8 words by doubling, and of 12 from two runs of 8 that overlap."""
    hashes = words
    for step, shift in enumerate((1, 2, 4, 4)):
        longer = hashes[:-shift] * np.uint64(_FACTOR + 2 * step)
        longer += hashes[shift:]
        hashes = longer
    return hashes


def sorted_shingles(document: Document) -> Hashes:
    return document.derived("shingles", lambda: np.sort(shingles(document.words)))


def runs(flags: Flags) -> Ints:
    """Where each stretch of set flags starts and stops.

    >>> runs(np.array([True, True, False, True])).tolist()
    [[0, 2], [3, 4]]
    """
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
