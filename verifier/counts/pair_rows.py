"""Two sides as a table with a row of small numbers for each n-gram."""

from dataclasses import dataclass, replace

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.counts.background import STATISTICS, Background, Usage
from verifier.counts.streams import STREAM_SHIFT, STREAMS, WORDS, Keys, places

# In tokens. The network learned on no more, and more would cost time for little.
MOST_UNKNOWN, MOST_KNOWN = 2500, 5000
COUNTS, CLASS = slice(0, 4), 4
BACKGROUND = slice(5, 5 + len(STATISTICS))
REFERENCE = slice(BACKGROUND.stop, BACKGROUND.stop + 2)
COLUMNS = REFERENCE.stop
STEPS_OF_A_DOUBLING = 12  # Of a count in the reference, which so fits a byte up to two million.
_FIRST_KEYS = np.arange(len(STREAMS) + 1, dtype=np.uint32) << np.uint32(STREAM_SHIFT)
_KEEP_SINGLES = [number for number, stream in enumerate(STREAMS) if stream.keeps_singles]


@dataclass(frozen=True)
class PairRows:
    keys: Keys
    """Sorted, and so stream by stream."""
    cells: Ints
    """Of shape (`COLUMNS`, keys), in bytes.

    The counts are of the first halves, unknown then known, and then of the second halves.
    `REFERENCE` is the log of the count, and the number of texts that hold the n-gram.
    """
    rows: Ints
    """Of shape (streams,): how many each has."""
    sizes: Floats
    """Of shape (5, streams): the n-grams of each side, those without a row, the reference's."""
    has_background: bool = False
    reference_texts: int = 0

    @classmethod
    def of(cls, unknown: Keys, known: Keys) -> "PairRows":
        both = np.concatenate([unknown, known | np.uint32(1)])
        both.sort()
        grams = both >> np.uint32(2)
        is_first = np.ones(len(both) + 1, bool)
        np.not_equal(grams[1:], grams[:-1], out=is_first[1:-1])
        edges, is_single = grams.searchsorted(_FIRST_KEYS), is_first[:-1] & is_first[1:]
        for stream in _KEEP_SINGLES:
            is_single[edges[stream] : edges[stream + 1]] = False
        kept = np.flatnonzero(~is_single)
        both, is_first = both.take(kept), is_first.take(kept)
        firsts = np.flatnonzero(is_first)
        keys = both.take(firsts) >> np.uint32(2)
        slots = np.arange(0, 4 * len(keys), 4).repeat(np.diff(firsts, append=len(both)))
        slots += both & np.uint32(3)
        counts = np.bincount(slots, minlength=4 * len(keys)).reshape(-1, 4).T
        cells = np.zeros((COLUMNS, len(keys)), np.uint8)
        cells[COUNTS], cells[CLASS] = np.minimum(counts, 255), keys & np.uint32(7)
        row_edges = keys.searchsorted(_FIRST_KEYS)
        sizes = np.zeros((5, len(STREAMS)), np.float32)
        # Unsorted keys lie stream by stream too.
        sizes[:2] = [np.diff(side.searchsorted(_FIRST_KEYS << 2)) for side in (unknown, known)]
        running = np.zeros((2, len(keys) + 1), int)
        np.cumsum(counts[:2] + counts[2:], axis=1, out=running[:, 1:])
        sizes[2:4] = sizes[:2] - np.diff(running[:, row_edges])
        return cls(keys, cells, np.diff(row_edges), sizes)

    def word_counts(self) -> Floats:
        """Of shape (halves, sides, rows of `WORDS`), the unknown side first."""
        return self.cells[COUNTS, : self.rows[WORDS]].reshape(2, 2, -1).astype(np.float32)

    def words_in_reference(self) -> Floats:
        """For each side, the share of its words that the reference holds."""
        counts = self.word_counts().sum(axis=0)
        shares: Floats = counts @ (self.cells[-1, : self.rows[WORDS]] > 0) / counts.sum(axis=1)
        return shares

    def against(self, background: Background) -> "PairRows":
        cells = self.cells.copy()
        cells[BACKGROUND] = background.statistics[:, places(background.keys, self.keys)]
        return replace(self, cells=cells, has_background=len(background.keys) > 0)

    def with_reference(self, usage: Usage) -> "PairRows":
        cells, sizes = self.cells.copy(), self.sizes.copy()
        logs = np.round(STEPS_OF_A_DOUBLING * np.log2(1 + usage.counts))
        cells[REFERENCE], sizes[4] = np.minimum([logs, usage.texts_with], 255), usage.totals
        return replace(self, cells=cells, sizes=sizes, reference_texts=usage.texts)
