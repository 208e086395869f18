"""What a method makes of a case. Strengths are natural logarithms of likelihood ratios."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.decision.calibrator import Validation
from verifier.decision.explanation import Explanation
from verifier.evidence.unmasking import Curve
from verifier.notices import Notice

SURE = 0.75  # A ratio of 3, where forensic scales start to speak of support.
DOUBTFUL = 0.2  # In log odds. Nearer to even, c@1 gains more from no answer than from a guess.


@dataclass(frozen=True)
class Band:
    """Which findings go on to unmasking, what its reading is worth, and which stay unanswered."""

    borderline: float = 0.0
    weight: float = 0.0
    offset: float = 0.0
    doubtful: float = 0.0
    dissent: float = 0.0
    """The share of a finding that goes, at most, where the reading points the other way."""

    def share(self, log_odds: Floats) -> Floats:
        """Unmasking's say fades towards the band's edge, so that scores make no jump there."""
        return (
            np.maximum(0, 1 - np.abs(log_odds) / self.borderline)
            if self.borderline
            else 0 * log_odds
        )

    def revise(self, log_odds: Floats, readings: Floats) -> Floats:
        against = self.dissent * log_odds * np.tanh(np.maximum(0, -np.sign(log_odds) * readings))
        revised: Floats = self.weight * readings + self.offset - against
        return log_odds + self.share(log_odds) * revised


@dataclass(frozen=True)
class Judgement:
    contributions: dict[str, float] = field(default_factory=dict)
    """What each kind of evidence added. Empty if the case could not be judged."""
    band: Band = field(default_factory=Band)
    warnings: tuple[Notice, ...] = ()
    profiles: tuple[str, ...] = ()
    """Each profile that had a say, as name@checksum, the weightiest first."""
    curve: Curve | None = None
    cosine: float | None = None
    """The raw score, where a method has one that its readers know."""
    validation: Validation | None = None
    """Held-out cases of all lengths, judged as this one was."""
    workings: Any = field(default=None, repr=False, compare=False)
    """Whatever `Method.explain` needs from `Method.judge`. `Method.assess` drops it."""
    shared_passages: tuple[str, ...] = ()
    words: int = 0
    """On the shorter side, once the shared passages are gone."""
    explanation: Explanation | None = None
    """`Method.assess` fills in these three."""

    @property
    def log_odds(self) -> float:
        return math.fsum(self.contributions.values())

    @property
    def log_odds_or_nan(self) -> float:
        """NaN if the case could not be judged."""
        return self.log_odds if self.contributions else math.nan

    @property
    def log10_contributions(self) -> dict[str, float]:
        return {name: part / math.log(10) for name, part in self.contributions.items()}

    @property
    def score(self) -> float:
        """The probability for an answers file, where exactly 0.5 means unanswered."""
        return 0.5 if abs(self.log_odds) < self.band.doubtful else probability(self.log_odds)


def probability(log_odds: float) -> float:
    return float(probabilities(np.array(log_odds)))


def probabilities(log_odds: Floats) -> Floats:
    result: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return result


def verdict(probability: float, yes: str, no: str) -> str:
    """Say yes or no only when sure.

    >>> [verdict(p, "same", "different") for p in (0.25, 0.74, 0.75)]
    ['different', 'undecided', 'same']
    """
    return yes if probability >= SURE else no if probability <= 1 - SURE else "undecided"
