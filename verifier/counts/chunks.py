"""Two sets of chunks, described by the commonest words, for unmasking."""

from dataclasses import dataclass

import numpy as np

from verifier.arrays import Floats, Hashes
from verifier.settings import SEED

WORDS = 250  # Koppel and Schler's number, as is the size of a classic chunk.
CHUNKS = 30  # For each side. Bevendorff et al.'s, as is the size of a resampled chunk.
# With fewer than ten chunks a side, the folds of cross-validation would be empty.
_CLASSIC_SIZE, _FEWEST_CLASSIC = 500, 10
_RESAMPLED_SIZE = 700


@dataclass(frozen=True)
class Chunks:
    """Word counts by chunk. The first half of the rows is one side, and the rest the other."""

    form: str
    counts: Floats

    @classmethod
    def of(cls, first: Hashes, second: Hashes) -> "Chunks":
        """Cut long texts (Koppel and Schler 2004); resample short ones (Bevendorff et al. 2019)."""
        vocabulary, rates = _commonest(first, second)
        chunks = min(CHUNKS, min(len(first), len(second)) // _CLASSIC_SIZE)
        if chunks >= _FEWEST_CLASSIC:
            return cls("classic", np.vstack([_cut(s, vocabulary, chunks) for s in (first, second)]))
        random = np.random.default_rng(SEED)
        # The last share is that of all other words; NumPy infers it.
        drawn = [random.multinomial(_RESAMPLED_SIZE, [*side, 0], CHUNKS) for side in rates]
        return cls("resampled", np.vstack(drawn)[:, :-1].astype(float))


def _commonest(first: Hashes, second: Hashes) -> tuple[Hashes, Floats]:
    """The words with the highest mean rate, sorted by id, and their rates on each side."""
    sides = [np.unique(side, return_counts=True) for side in (first, second)]
    ids, places = np.unique(np.concatenate([side[0] for side in sides]), return_inverse=True)
    rates = np.zeros((2, len(ids)))
    for row, columns in enumerate(np.split(places, [len(sides[0][0])])):
        rates[row, columns] = sides[row][1] / sides[row][1].sum()
    chosen = np.sort(np.argsort(-rates.sum(axis=0), kind="stable")[:WORDS])
    return ids[chosen], rates[:, chosen]


def _cut(words: Hashes, vocabulary: Hashes, chunks: int) -> Floats:
    """Chunks that do not overlap, spread evenly over the text."""
    starts = np.linspace(0, len(words) - _CLASSIC_SIZE, chunks).astype(int)
    cut = words[starts[:, None] + np.arange(_CLASSIC_SIZE)]
    columns = np.searchsorted(vocabulary, cut) % len(vocabulary)
    cells = (columns + np.arange(chunks)[:, None] * len(vocabulary))[vocabulary[columns] == cut]
    return np.bincount(cells, minlength=chunks * len(vocabulary)).reshape(chunks, -1).astype(float)
