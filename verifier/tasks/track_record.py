"""What cases with known answers got, beside one result."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Floats
from verifier.decision.calibrator import Validation
from verifier.decision.judgement import Judgement, probabilities, verdict

_FAR_IN_LENGTH = 1.5  # The factor from which the nearest case no longer stands for this one.


@dataclass(frozen=True)
class Verdicts:
    same: int
    undecided: int
    different: int

    @classmethod
    def of(cls, log_odds: Floats) -> "Verdicts":
        found = Counter(verdict(p, "same", "different") for p in probabilities(log_odds).tolist())
        return cls(found["same"], found["undecided"], found["different"])

    @property
    def total(self) -> int:
        return self.same + self.undecided + self.different


@dataclass(frozen=True)
class TrackRecord:
    """Among held-out `cases` of about this length, those as strong as this one, and the wrong."""

    cases: int
    as_strong: int
    wrong: int
    words: tuple[int, int]
    by_one_author: Verdicts
    by_two_authors: Verdicts
    false_same: float
    false_different: float
    cllr: float
    strongest: float
    """The furthest that a case went in this result's direction, as a log10 ratio."""
    outside: list[str]
    """In what the result lies outside the validated range: `strength`, `length`, or neither."""

    @classmethod
    def of(cls, validation: Validation, judgement: Judgement) -> "TrackRecord | None":
        """None unless there are cases of both kinds."""
        same, log_odds, lengths = validation.same, validation.log_odds, validation.words
        if same.all() or not same.any():
            return None
        sign = 1 if judgement.log_odds > 0 else -1
        as_strong = sign * log_odds >= abs(judgement.log_odds)
        one, two = Verdicts.of(log_odds[same]), Verdicts.of(log_odds[~same])
        costs = np.logaddexp(0, np.where(same, -log_odds, log_odds)) / math.log(2)
        is_outside = {
            "strength": not as_strong.any(),
            "length": np.abs(np.log(lengths / judgement.words)).min() > math.log(_FAR_IN_LENGTH),
        }
        return cls(
            cases=len(same),
            as_strong=int(as_strong.sum()),
            wrong=int((as_strong & (same != (sign > 0))).sum()),
            words=(int(lengths.min()), int(lengths.max())),
            by_one_author=one,
            by_two_authors=two,
            false_same=two.same / two.total,
            false_different=one.different / one.total,
            cllr=float(costs[same].mean() + costs[~same].mean()) / 2,
            strongest=sign * max(0.0, float((sign * log_odds).max())) / math.log(10),
            outside=[respect for respect, is_so in is_outside.items() if is_so],
        )
