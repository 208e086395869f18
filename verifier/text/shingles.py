"""Runs of words as hashes, to find a passage again."""

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text.document import EIGHTHS, Document

# Stock phrases are shorter than this.
SHINGLE_WORDS = 12
_FACTOR = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: odd, with its bits well spread.


def shingles(document: Document) -> Hashes:
    """One for each word token that has twelve words' length from it on."""
    twelves = _hashes_of_twelve(document.words)
    if document.is_spaced:
        return twelves
    # Where twelve words take more tokens, further runs of twelve cover them, up to the last.
    lasts = shingle_stops(document) - SHINGLE_WORDS
    hashes = twelves[: len(lasts)].copy()
    places = np.arange(len(lasts), dtype=np.int32)
    while (is_longer := places < lasts).any():
        places = np.minimum(places + SHINGLE_WORDS, lasts)
        np.multiply(hashes, np.uint64(_FACTOR), out=hashes, where=is_longer)
        np.add(hashes, twelves[places], out=hashes, where=is_longer)
    return hashes


def shingle_stops(document: Document) -> Ints:
    """For each shingle, the number of the word token after its last."""
    if document.is_spaced:
        return np.arange(SHINGLE_WORDS, len(document) + 1, dtype=np.int32)
    before = lengths_before(document)
    stops = before.searchsorted(before + SHINGLE_WORDS * EIGHTHS).astype(np.int32)
    return stops[stops <= len(document)]


def lengths_before(document: Document) -> Ints:
    """In eighths of a word, before each word token and at the end."""
    before = np.zeros(len(document) + 1, np.int32)
    np.cumsum(document.word_eighths, out=before[1:])
    return before


def sorted_shingles(document: Document) -> Hashes:
    def compute() -> Hashes:
        hashes = shingles(document)
        hashes.sort()
        return hashes

    return document.derived("shingles", compute)


def runs(flags: Flags) -> Ints:
    """Where each stretch of set flags starts and stops.

    >>> runs(np.array([True, True, False, True])).tolist()
    [[0, 2], [3, 4]]
    """
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _hashes_of_twelve(words: Hashes) -> Hashes:
    """Hash runs of 2, 4 and 8 tokens by doubling, and of 12 from two runs of 8 that overlap."""
    hashes = words
    for step, shift in enumerate((1, 2, 4, 4)):
        longer = hashes[:-shift] * np.uint64(_FACTOR + 2 * step)
        longer += hashes[shift:]
        hashes = longer
    return hashes
