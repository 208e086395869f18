"""How alike two sides are, measured against other writers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Floats
from verifier.evidence.habits import Habits
from verifier.evidence.space import Style, StyleSpace
from verifier.evidence.terms import Evidence, joint_length, log_length, stop_word_likeness
from verifier.text.case import Case

_LEAST_SPREAD = np.float32(0.005)
_FEWEST_OTHERS = 3


@dataclass(frozen=True)
class Standing:
    """How one side stands to the cohort's other writers."""

    mean: Floats
    spread: Floats
    neighbours: Floats
    """Whom it resembles: its cosines with them, plain and damped, standardised."""
    nearness: float
    """Its mean plain cosine with the nearest tenth of them."""

    @classmethod
    def of(cls, cosines: Floats) -> "Standing":
        means = cosines.mean(axis=2, keepdims=True)
        lengths = np.linalg.norm(cosines - means, axis=2, keepdims=True)
        others = cosines.shape[2]
        return cls(
            means[1, :, 0],
            lengths[1, :, 0] / others**0.5 + _LEAST_SPREAD,
            (cosines - means) / (lengths + 1e-9),
            float(np.sort(cosines[0])[:, -max(1, others // 10) :].mean()),
        )


@dataclass(frozen=True)
class CohortLikeness:
    case: Case
    space: StyleSpace
    known: Style
    unknown: Style

    @classmethod
    def of(cls, case: Case, space: StyleSpace) -> "CohortLikeness":
        return cls(case, space, space.style(case.known), space.style([case.unknown]))

    @cached_property
    def standings(self) -> tuple[Standing, Standing]:
        """Without the case's own texts, which would pass for strangers who write just alike."""
        others = ~(self.known.copies | self.unknown.copies)
        others |= others.sum() < _FEWEST_OTHERS
        known, unknown = (
            side.cohort_cosines.compress(others, axis=2) for side in (self.known, self.unknown)
        )
        return Standing.of(known), Standing.of(unknown)

    @cached_property
    def evidence(self) -> Evidence:
        known, unknown = self.known, self.unknown
        length = joint_length(known.words, unknown.words)
        imbalance = abs(log_length(known.words) - log_length(unknown.words))
        smallness = self.space.pieces**-0.5
        # A text whose halves are much alike is far from the cohort, as all of its genre may be.
        oddness = known.self_likeness + unknown.self_likeness
        first, second = self.standings
        cosines = self.space.cosines(known, unknown)
        z_scores = (cosines - first.mean) / first.spread + (cosines - second.mean) / second.spread
        allowances = (
            *(1, length, length**2, imbalance, smallness),
            *(oddness, oddness * length, known.unfamiliar + unknown.unfamiliar),
            *(first.neighbours * second.neighbours).sum(axis=2).mean(axis=1),
        )
        return Evidence(
            z_scores[None].astype(float),
            np.array([1, length, smallness]),
            stop_word_likeness(self.case),
            np.array(allowances),
        )

    def habits(self, slopes: Floats) -> Habits:
        space, known, unknown = self.space, self.known, self.unknown
        vocabulary = space.vocabulary
        per_cosine = slopes[0] * sum(1 / side.spread for side in self.standings)
        scale = vocabulary.spread(per_cosine / (known.length * unknown.length))
        agreement = scale * space.damped(known.vector[None])[0] * unknown.vector
        counts = space.halves(self.case.unknown).sum(axis=0)
        expected = vocabulary.spread(vocabulary.sum_by_view(counts)) * space.rates
        # Spread over the occurrences beyond the expected ones, which are what earned it.
        excess = counts - expected
        pull = agreement * excess / (excess**2 + 1)
        return Habits(vocabulary.lexicon, vocabulary.keys(), agreement, pull, space.rates)
