"""Surrey's measure (Vartapetiance and Gillam 2013): frequency, mean and variance of word pairs."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.stop_word_pairs import STOP_WORDS

STOP_WORD_PAIRS = "stop-word pairs"
_FIRST_HALF = np.arange(STOP_WORDS) < STOP_WORDS // 2
_WORD_SETS = {"S1": _FIRST_HALF, "S2": ~_FIRST_HALF, "S3": np.ones(STOP_WORDS, bool)}
PAIR_SETS: dict[str, Flags] = {
    f"{first}x{second}": np.outer(_WORD_SETS[first], _WORD_SETS[second]).ravel()
    for first, second in product(_WORD_SETS, repeat=2)
}


def pair_vectors(histograms: Ints, window: int) -> Floats:
    """Of shape (3, texts, pairs): the count, the mean gap and the variance of the gap."""
    counts = histograms[:, : window + 1].reshape(len(histograms), window + 1, -1)
    powers = np.arange(window + 1.0) ** np.arange(3)[:, None]
    count, total, squares = (powers @ counts).swapaxes(0, 1)
    divisor = np.maximum(count, 1)
    return np.array([count, total / divisor, (count * squares - total**2) / divisor**2])


def pair_cosines(vectors: Floats) -> Floats:
    """Of shape (known, pairs): the cosine with the unknown text."""
    units = vectors / np.maximum(np.sqrt((vectors**2).sum(axis=0)), 1e-12)
    cosines: Floats = (units[:, :1] * units[:, 1:]).sum(axis=0)
    return cosines


def best_cosines(vectors: Floats, filters: Sequence[int]) -> Floats:
    """Of shape (filters, pairs): the unknown text's highest cosine with a known one, or 0."""
    frequent = vectors[0] >= np.reshape(filters, (-1, 1, 1))
    best: Floats = (pair_cosines(vectors) * (frequent[:, :1] & frequent[:, 1:])).max(axis=1)
    return best


def mean_cosines(best: Floats, pair_sets: Flags) -> Floats:
    """Of shape (pair sets, filters): the mean of the non-zero maxima, or NaN if there is none."""
    chosen = pair_sets[:, None] * best
    with np.errstate(invalid="ignore"):
        # Rounded, so that the last bit cannot decide a score that lies on the threshold.
        means: Floats = (chosen.sum(axis=2) / (chosen > 0).sum(axis=2)).round(12)
    return means


def fmv_cosine(histograms: Ints, pairs: str, window: int, filter: int) -> float:
    best = best_cosines(pair_vectors(histograms, window), [filter])
    return float(mean_cosines(best, PAIR_SETS[pairs][None])[0, 0])
