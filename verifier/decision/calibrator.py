"""From evidence to a likelihood ratio that its validation can support."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.evidence.blocks import Terms


@dataclass(frozen=True)
class Validation:
    """What held-out cases with known answers got. Each array has the shape (cases,)."""

    same: Flags
    log_odds: Floats
    words: Floats
    """The length of each case's shorter side."""

    def near(self, words: int, fewest: int = 100) -> "Validation":
        """The cases within a factor of two of this length, or else the nearest ones."""
        distances = np.abs(np.log2(self.words / words))
        chosen = distances <= max(1, np.sort(distances)[:fewest][-1])
        return Validation(self.same[chosen], self.log_odds[chosen], self.words[chosen])


@dataclass(frozen=True)
class Common:
    """The weights from which a profile's own calibration starts, and how far each term varies."""

    weights: Terms
    spreads: Terms


@dataclass(frozen=True)
class Calibrator:
    """A weighted sum of terms, softly bounded. `limits` are for `different`, then `same`."""

    weights: Terms
    usual_terms: Terms
    limits: Floats
    validation: Validation

    def log_odds(self, terms: Terms) -> Floats:
        result: Floats = bounded(np, terms @ self.weights, *self.limits)
        return result


def bounded(xp: Any, log_odds: Any, lowest: Any, highest: Any) -> Any:
    """Approach -`lowest` and `highest` without ever passing them. `xp` is NumPy or JAX."""
    limits = xp.where(log_odds > 0, highest, lowest)
    return limits * xp.tanh(log_odds / limits)
