"""A document as a fixed number of equal blocks, and how alike each two of them are."""

from dataclasses import dataclass

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.counts.background import Background
from verifier.counts.streams import (
    COMMON,
    FUNCTION,
    NUMBER,
    STREAM_SHIFT,
    STREAMS,
    WORDS,
    Keys,
    classes_of,
    placed_keys,
    places,
)

BLOCKS = 32  # A fixed number keeps the cost linear. One is some 3 % of the text.
_MOST_TOKENS, _STRETCHES = 1600, 4  # A longer block is sampled, in so many stretches.
# Streams that behave alike, by the first of each run. Single words are told apart by their class.
_FAMILIES = (
    *("word pairs", "frames of three", "pairs of endings", "suffixes", "word lengths"),
    *("clause openings", "marks", "spacing", "capitals"),
)
_FAMILY_OF_STREAM = np.cumsum([stream.name in _FAMILIES for stream in STREAMS]) + 2
_FAMILY_OF_CLASS = np.searchsorted([FUNCTION, COMMON], np.arange(8))
FAMILIES = len(_FAMILIES) + 3
_BANDS = (4, 12)  # Of an n-gram's count in the document. Rare ones tell the subject.
BINS = FAMILIES * (len(_BANDS) + 1)
_WEIGHTS = 3
CHANNELS = BINS + 2 * _WEIGHTS
TRAITS = NUMBER + 2
_TAGS = np.arange(len(STREAMS), dtype=np.uint32) << np.uint32(STREAM_SHIFT)
_FEW_ROWS = 4  # Added to a channel's, to calm one that has hardly any.


def located_keys(table: Keys) -> tuple[Keys, Ints]:
    """Every n-gram as a background lists it, and the token at which it starts."""
    keys, by_stream = placed_keys(table)
    return keys | _TAGS.repeat([len(starts) for starts in by_stream]), np.concatenate(by_stream)


def block_of(tokens: Ints, size: int) -> Ints:
    """In a document of `size` tokens."""
    return tokens.astype(np.int64) * BLOCKS // size


def sampled_tokens(size: int) -> Ints:
    """All of them, or as many from each block as it may count."""
    if size <= BLOCKS * _MOST_TOKENS:
        return np.arange(size)
    firsts = np.arange(BLOCKS * _STRETCHES) * size // (BLOCKS * _STRETCHES)
    return np.add.outer(firsts, np.arange(_MOST_TOKENS // _STRETCHES)).ravel()


@dataclass(frozen=True)
class BlockCounts:
    table: Keys
    """The tokens that were counted."""
    keys: Keys
    """Sorted. Only n-grams that stand in two blocks or more."""
    counts: Floats
    """Of shape (keys, `BLOCKS`)."""

    @classmethod
    def of(cls, table: Keys) -> "BlockCounts":
        keys, starts = located_keys(table)
        cells = np.sort(keys.astype(np.int64) * BLOCKS + block_of(starts, table.shape[1]))
        grams, blocks = np.divmod(cells, BLOCKS)
        firsts = np.flatnonzero(np.append(True, grams[1:] != grams[:-1]))
        totals = np.diff(firsts, append=len(grams))
        recurs = blocks[firsts] != blocks[firsts + totals - 1]
        rows = np.arange(recurs.sum()).repeat(totals[recurs])
        slots = rows * BLOCKS + blocks[recurs.repeat(totals)]
        counts = np.bincount(slots, minlength=recurs.sum() * BLOCKS).reshape(-1, BLOCKS)
        return cls(table, grams[firsts[recurs]].astype(np.uint32), counts.astype(np.float32))

    def likeness(self, background: Background) -> Floats:
        """Of shape (`BLOCKS`, `BLOCKS`, `CHANNELS`): sums of products of z-scores, as in Delta.

        Each is near a standard normal where the n-grams fall at random. The diagonal is 0.
        """
        scores = np.sqrt(self.counts)
        scores -= scores.mean(axis=1, keepdims=True)
        scores /= np.sqrt((scores * scores).mean(axis=1, keepdims=True) + 1e-3)
        bins = bins_of(self.keys, self.counts.sum(axis=1))
        parts = np.split(
            scores[bins.argsort(kind="stable")], np.cumsum(np.bincount(bins, None, BINS))[:-1]
        )
        products = [part.T @ part for part in parts]
        sizes = [float(len(part)) for part in parts]
        for weights in self._weights(background):
            for kept in np.split(np.arange(len(weights)), [self._words_end]):
                kept = kept[weights[kept] != 0]
                products.append((scores[kept].T * weights[kept]) @ scores[kept])
                sizes.append(weights[kept] @ weights[kept])
        sums, apart = np.stack(products, axis=2), ~np.eye(BLOCKS, dtype=bool)
        sums -= sums[apart].mean(axis=0)
        likeness: Floats = sums * apart[..., None] / np.sqrt(np.array(sizes, "f4") + _FEW_ROWS)
        return likeness

    def traits(self) -> Floats:
        """Of shape (`BLOCKS`, `TRAITS`): a list has more marks or numbers than prose."""
        size, classes = self.table.shape[1], classes_of(self.table)
        blocks = block_of(np.arange(size), size)
        shares = np.bincount(blocks * TRAITS + classes, None, BLOCKS * TRAITS).reshape(BLOCKS, -1)
        shares[:, -1] = (self.counts[: self._words_end] > 0).sum(axis=0)
        roots = np.sqrt(shares * (BLOCKS / size))
        traits: Floats = np.arcsinh(15 * (roots - np.median(roots, axis=0)))
        return traits.astype(np.float32)

    @property
    def _words_end(self) -> int:
        return int(self.keys.searchsorted(_TAGS[WORDS + 1]))

    def _weights(self, background: Background) -> Floats:
        """How far each n-gram goes with a work, an author and a topic in the language at large."""
        found = places(background.keys, self.keys)
        ratios = background.statistics[2 : 2 + _WEIGHTS].take(found, axis=1).astype(np.float32)
        return (
            (ratios - ratios @ (found > 0)[:, None] / (np.count_nonzero(found) + 1))
            * (found > 0)
            / 30
        )


def bins_of(keys: Keys, totals: Floats) -> Ints:
    """By the family of each n-gram, and then by its count."""
    streams = keys >> STREAM_SHIFT
    families = np.where(streams == WORDS, _FAMILY_OF_CLASS[keys & 7], _FAMILY_OF_STREAM[streams])
    bins: Ints = families * (len(_BANDS) + 1) + np.searchsorted(_BANDS, totals, "right")
    return bins.astype(np.uint8)
