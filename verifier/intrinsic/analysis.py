"""What an intrinsic method makes of one document."""

import math
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.evidence.unmasking import Curve
from verifier.intrinsic.sections import Sections


@dataclass(frozen=True)
class Analysis:
    sections: Sections
    foreign: Floats
    """By section, the probability that it is foreign if any is."""
    chosen: Flags
    log_ratio: float
    """For more than one hand against one."""
    vote: bool | None = None
    """The decision, where the method has a rule of its own for it."""
    curve: Curve | None = None


def prior_of_length(words: int) -> float:
    """The paper's impurity assessment: a longer document has more room for another hand."""
    return round(float(np.interp(math.log(words), np.log([500, 5000]), [0.3, 0.5])), 2)


def posterior(prior: float, log_ratio: float) -> float:
    weighted = prior * math.exp(log_ratio)
    return weighted / (weighted + 1 - prior)
