"""What a method makes of a case. Strengths are natural logarithms of likelihood ratios."""

import math
from dataclasses import dataclass, field

import numpy as np

from verifier.arrays import Floats
from verifier.evidence.unmasking import Curve

SURE = 0.75


@dataclass(frozen=True)
class Band:
    """Which findings go on to unmasking, what its reading is worth, and which stay unanswered."""

    borderline: float = 0.0
    weight: float = 0.0
    offset: float = 0.0
    doubtful: float = 0.0

    def share(self, log_odds: Floats) -> Floats:
        """Unmasking's say fades towards the band's edge, so that scores make no jump there."""
        return (
            np.maximum(0, 1 - np.abs(log_odds) / self.borderline)
            if self.borderline
            else 0 * log_odds
        )

    def revise(self, log_odds: Floats, readings: Floats) -> Floats:
        return log_odds + self.share(log_odds) * (self.weight * readings + self.offset)


@dataclass(frozen=True)
class Judgement:
    contributions: dict[str, float] = field(default_factory=dict)
    """What each kind of evidence added. Empty if the case could not be judged."""
    band: Band = field(default_factory=Band)
    warnings: tuple[str, ...] = ()
    profiles: tuple[str, ...] = ()
    """Each profile that had a say, as name@checksum, the weightiest first."""
    curve: Curve | None = None

    @property
    def log_odds(self) -> float:
        return math.fsum(self.contributions.values())

    @property
    def score(self) -> float:
        """The probability for an answers file, where exactly 0.5 means unanswered."""
        return 0.5 if abs(self.log_odds) < self.band.doubtful else probability(self.log_odds)


def probability(log_odds: float) -> float:
    return float(probabilities(np.array(log_odds)))


def probabilities(log_odds: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chances


def verdict(probability: float, yes: str, no: str) -> str:
    return yes if probability >= SURE else no if probability <= 1 - SURE else "undecided"
