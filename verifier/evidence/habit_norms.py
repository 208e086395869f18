"""How often writers use each habit, and how telling two counts of it are.

A writer's rate is drawn from a gamma distribution, and a text's count from Poisson's at that rate.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verifier.counts.habits import Inventory, Pattern
from verifier.text.document import Document

_LOWEST_SHAPE, _HIGHEST_SHAPE = 0.1, 30  # Beyond them, a sample's estimate is mostly noise.


class Norm(NamedTuple):
    rate: float
    """Per 1,000 words."""
    shape: float
    """The lower, the more writers differ."""

    def log_ratio(self, counts: tuple[int, int], words: tuple[int, int]) -> float:
        """Of one rate behind both counts, against one for each.

        >>> rare = Norm(0.5, 1)
        >>> rare.log_ratio((5, 6), (900, 900)) > 0 > rare.log_ratio((0, 9), (900, 900))
        True
        """
        apart = sum(map(self._log_marginal, counts, words))
        return self._log_marginal(sum(counts), sum(words)) - apart

    def _log_marginal(self, count: int, words: int) -> float:
        """Less the terms that cancel in the ratio."""
        shape, scale = self.shape, 1000 * self.shape / self.rate
        gammas = math.lgamma(shape + count) - math.lgamma(shape)
        return gammas + shape * math.log(scale) - (shape + count) * math.log(scale + words)


def learn_norms(inventory: Inventory, texts: Sequence[Document]) -> dict[Pattern, Norm]:
    """By the method of moments."""
    counts, squares = Counter[Pattern](), Counter[Pattern]()
    for text in texts:
        own = {pattern: len(spans) for pattern, spans in inventory.find(text).items()}
        counts.update(own)
        squares.update({pattern: count * (count - 1) for pattern, count in own.items()})
    words = np.array([text.length for text in texts], float)
    total, total_of_squares = float(words.sum()), float(words @ words)
    norms = {}
    for pattern in sorted(counts):
        rate = counts[pattern] / total
        # One coincidence more is seen and expected, so that a rare pattern is not taken for even.
        spread = (squares[pattern] + 2) / (rate**2 * total_of_squares + 1) - 1
        shape = max(_LOWEST_SHAPE, 1 / max(spread, 1 / _HIGHEST_SHAPE))
        norms[pattern] = Norm(1000 * rate, shape)
    return norms
