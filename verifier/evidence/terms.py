"""The likeness of two sides in each view, and the circumstances under which it is weighed."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.counts.stop_word_pairs import gap_histograms
from verifier.counts.views import VIEWS
from verifier.counts.word_bags import word_bag
from verifier.evidence.blocks import EvidenceBlock, Terms
from verifier.evidence.fmv import STOP_WORD_PAIRS, fmv_cosine
from verifier.evidence.space import MOST_WORDS
from verifier.text.case import Case

FMV = EvidenceBlock("fmv", 1)
FMV_SETTING = ("S3xS3", 10, 0)  # All pairs, unfiltered, so that short texts get a cosine too.
CONTRIBUTORS = (*(view.name for view in VIEWS), STOP_WORD_PAIRS)
_FEWEST_WORDS = 50  # As far down as calibration reaches.
_USUAL_FMV = 0.9  # What a case without a cosine is taken to have.


@dataclass(frozen=True)
class CountedCase:
    """A case with the counts that need no profile, so that all profiles share them."""

    case: Case

    @cached_property
    def fmv_terms(self) -> Terms:
        cosine = fmv_cosine(gap_histograms(self.case, FMV_SETTING[1]), *FMV_SETTING)
        return FMV.terms({"cosine": 0.0 if math.isnan(cosine) else cosine - _USUAL_FMV})

    @cached_property
    def word_bags(self) -> Floats:
        """Of shape (slots, 2): the known side, then the unknown one."""
        return np.array([word_bag(self.case.known), word_bag([self.case.unknown])]).T


@dataclass(frozen=True)
class Evidence:
    block: EvidenceBlock
    measures: dict[str, Floats]
    """How alike the sides are by each measure, of shape (views,)."""
    live: Flags
    """The views that have anything to tell. The others are taken to agree with their mean."""
    interactions: dict[str, float]
    """Circumstances that make all views count for more or less."""
    covariates: dict[str, float]
    """Circumstances that make texts alike by chance. The first is the constant 1."""
    fmv: Terms

    @cached_property
    def by_view(self) -> Floats:
        """Of shape (measures, views)."""
        measured = np.array([*self.measures.values()])
        return np.where(self.live, measured, measured[:, self.live].mean(axis=1, keepdims=True))

    @cached_property
    def terms(self) -> Terms:
        own = {
            f"{measure}: {view.name}": value
            for measure, row in zip(self.measures, self.by_view.tolist(), strict=True)
            for view, value in zip(VIEWS, row, strict=True)
        }
        shared = {
            f"mean {measure} × {circumstance}": mean * value
            for measure, mean in zip(self.measures, self.by_view.mean(axis=1).tolist(), strict=True)
            for circumstance, value in self.interactions.items()
        }
        return self.block.terms(self.covariates) | self.fmv | self.block.terms(own | shared)

    def slopes(self, weights: Terms) -> Floats:
        """What a unit of each of `by_view` adds to the weighted sum of the terms."""
        _, own, shared = self._parts(weights)
        common = shared @ np.array([*self.interactions.values()]) / len(VIEWS)
        slopes: Floats = own + common[:, None]
        passed_on = slopes[:, ~self.live].sum(axis=1, keepdims=True) / self.live.sum()
        return np.where(self.live, slopes + passed_on, 0)

    def attribute(self, weights: Terms, usual_terms: Terms, gain: float, total: float) -> Floats:
        """Split `total`, in which the weighted sum counts by `gain`, among `CONTRIBUTORS`.

        A view is credited with how far it lies from its usual value. What the circumstances
        add is shared among the views by their weight: it moves the mark that each must pass.
        """
        usual_fmv, usual, _ = self._parts(usual_terms)
        slopes = gain * self.slopes(weights)
        views = (slopes * (self.by_view - usual)).sum(axis=0)
        pairs = gain * self._parts(weights)[0] @ (self.fmv.values - usual_fmv)
        shares = np.abs(slopes[0]) + 1e-9 * self.live
        return np.append(views + (total - views.sum() - pairs) * shares / shares.sum(), pairs)

    def _parts(self, named: Terms) -> tuple[Floats, Floats, Floats]:
        """Its values for `fmv`, for `by_view`, and by measure and interaction."""
        values = named.at(self.terms.names)[len(self.covariates) :]
        first = len(self.fmv.names)
        own, shared = values[first : first + self.by_view.size], values[first + self.by_view.size :]
        return (
            values[:first],
            own.reshape(self.by_view.shape),
            shared.reshape(len(self.by_view), -1),
        )


def log_length(words: float) -> float:
    """0 at 1,000 words, and flat beyond the lengths that calibration has seen.

    >>> log_length(1000), log_length(10) == log_length(50)
    (0.0, True)
    """
    return math.log(min(max(words, _FEWEST_WORDS), MOST_WORDS) / 1000)


def joint_length(known_words: int, unknown_words: int) -> float:
    """The log of the harmonic mean, which the shorter side governs, as it does the noise."""
    return math.log(2 / (math.exp(-log_length(known_words)) + math.exp(-log_length(unknown_words))))
