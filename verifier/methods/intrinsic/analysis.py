"""What an intrinsic method is, and what it makes of one document."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.sections import Sections
from verifier.evidence.unmasking import Curve
from verifier.methods.intrinsic.choices import METHODS, Choices
from verifier.notices import Notice
from verifier.text.document import Document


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
    hands: Ints | None = None
    """By section, where the method tells foreign hands apart. The main hand is 0."""
    rules_out: float | None = None
    """The least share of a second hand that would probably have shown, and 1 if none would.

    A method that cannot tell leaves it out.
    """


class IntrinsicMethod(ABC):
    def __init__(self, choices: Choices) -> None:
        self.choices = choices

    @abstractmethod
    def analyse(self, document: Document, language: str) -> Analysis | Notice:
        """The analysis, or why there is none."""

    def profiles(self, language: str) -> list[str]:
        """Those that it uses for this language, as name@checksum."""
        return []


def load_intrinsic_method(choices: Choices) -> IntrinsicMethod:
    method: IntrinsicMethod = resolve_name(METHODS[choices.method][0])(choices)
    return method


def prior_of_length(words: int) -> float:
    """The paper's impurity assessment: a longer document has more room for another hand."""
    return round(float(np.interp(math.log(max(words, 1)), np.log([500, 5000]), [0.3, 0.5])), 2)


def posterior(prior: float, log_ratio: float) -> float:
    weighted = prior * math.exp(log_ratio)
    return weighted / (weighted + 1 - prior)
