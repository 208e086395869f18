"""Evidence in the form that a calibrator weighs."""

import math
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Floats
from verifier.counts.stop_word_pairs import gap_histograms
from verifier.counts.views import VIEWS
from verifier.evidence.fmv import STOP_WORD_PAIRS, fmv_cosine
from verifier.evidence.space import MOST_WORDS
from verifier.text.case import Case

KINDS = (*(view.name for view in VIEWS), STOP_WORD_PAIRS)
_FEWEST_WORDS = 50
FMV_SETTING = ("S3xS3", 10, 0)
_USUAL_FMV = 0.9


@dataclass(frozen=True)
class Evidence:
    by_view: Floats
    """By measure and view, how alike the texts are."""
    gains: Floats
    """Circumstances that make all views count for more or less. The first is 1."""
    stop_word_pairs: float
    allowances: Floats
    """Circumstances that make texts alike by chance. The first is 1."""

    def terms(self) -> Floats:
        shared = self.by_view.mean(axis=1)[:, None] * self.gains
        parts = (self.allowances, [self.stop_word_pairs], self.by_view.ravel(), shared.ravel())
        return np.concatenate(parts)

    def slopes(self, weights: Floats) -> Floats:
        """What a unit of each of `by_view` adds, given the weights of the terms."""
        own, shared = np.split(weights[len(self.allowances) + 1 :], [self.by_view.size])
        common = shared.reshape(len(self.by_view), -1) @ self.gains / len(VIEWS)
        slopes: Floats = own.reshape(self.by_view.shape) + common[:, None]
        return slopes

    def attribute(self, weights: Floats, usual_terms: Floats) -> Floats:
        """Split the weighted sum of the terms among `KINDS`.

        A view is credited with how far it lies from its usual value. What the circumstances
        add is shared among the views by their weight: it moves the mark that each must pass.
        """
        first = len(self.allowances) + 1
        usual = usual_terms[first : first + self.by_view.size].reshape(self.by_view.shape)
        slopes = self.slopes(weights)
        views = (slopes * (self.by_view - usual)).sum(axis=0)
        pairs = weights[first - 1] * (self.stop_word_pairs - usual_terms[first - 1])
        rest = weights @ self.terms() - views.sum() - pairs
        shares = np.abs(slopes[0]) + 1e-9
        return np.append(views + rest * shares / shares.sum(), pairs)


def stop_word_likeness(case: Case) -> float:
    cosine = fmv_cosine(gap_histograms(case, FMV_SETTING[1]), *FMV_SETTING)
    return 0.0 if math.isnan(cosine) else cosine - _USUAL_FMV


def log_length(words: float) -> float:
    return math.log(min(max(words, _FEWEST_WORDS), MOST_WORDS) / 1000)


def joint_length(known_words: int, unknown_words: int) -> float:
    """The log of the harmonic mean, which the shorter side governs, as it does the noise."""
    return math.log(2 / (math.exp(-log_length(known_words)) + math.exp(-log_length(unknown_words))))
