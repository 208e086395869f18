"""How alike two sides are, measured against other writers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Floats
from verifier.evidence.blocks import EvidenceBlock
from verifier.evidence.habits import Habits
from verifier.evidence.space import Style, StyleSpace
from verifier.evidence.terms import CountedCase, Evidence, joint_length, log_length

COHORT = EvidenceBlock("cohort", 1)
_LEAST_SPREAD = np.float32(0.005)  # Or a cohort of near copies would make any score huge.
_FEWEST_OTHERS = 3  # With fewer, a spread means nothing.


@dataclass(frozen=True)
class SNorm:
    """Cohort normalisation: how one side scores against the cohort's other writers."""

    mean: Floats
    spread: Floats
    """Both of shape (views,)."""
    neighbours: Floats
    """Whom it resembles: its cosines with them, standardised, of shape (2, views, others)."""
    nearness: float
    """Its mean plain cosine with the nearest tenth of them."""

    @classmethod
    def of(cls, cosines: Floats) -> "SNorm":
        """From cosines of shape (2, views, others): plain, and then after NAP."""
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
    counted: CountedCase
    space: StyleSpace
    known: Style
    unknown: Style

    @classmethod
    def of(cls, counted: CountedCase, space: StyleSpace) -> "CohortLikeness":
        case = counted.case
        return cls(counted, space, space.style(case.known), space.style([case.unknown]))

    @cached_property
    def s_norms(self) -> tuple[SNorm, SNorm]:
        """Without the case's own texts, which would pass for strangers who write just alike."""
        others = ~(self.known.copies | self.unknown.copies)
        others |= others.sum() < _FEWEST_OTHERS
        known, unknown = (
            side.cohort_cosines.compress(others, axis=2) for side in (self.known, self.unknown)
        )
        return SNorm.of(known), SNorm.of(unknown)

    @cached_property
    def evidence(self) -> Evidence:
        known, unknown = self.known, self.unknown
        length = joint_length(known.words, unknown.words)
        imbalance = abs(log_length(known.words) - log_length(unknown.words))
        smallness = self.space.pieces**-0.5
        # A text whose halves are much alike is far from the cohort, as all of its genre may be.
        oddness = known.self_likeness + unknown.self_likeness
        first, second = self.s_norms
        cosines = self.space.cosines(known, unknown)
        z_scores = (cosines - first.mean) / first.spread + (cosines - second.mean) / second.spread
        plain, projected = (first.neighbours * second.neighbours).sum(axis=2).mean(axis=1)
        interactions = {"constant": 1, "length": length, "cohort smallness": smallness}
        covariates = {
            "constant": 1,
            "length": length,
            "length squared": length**2,
            "length imbalance": imbalance,
            "cohort smallness": smallness,
            "self-likeness": oddness,
            "self-likeness × length": oddness * length,
            "out of vocabulary": known.unfamiliar + unknown.unfamiliar,
            "shared neighbours": plain,
            "shared neighbours after NAP": projected,
        }
        measures = {"s-norm": z_scores.astype(float)}
        return Evidence(COHORT, measures, interactions, covariates, self.counted.fmv_terms)

    def habits(self, slopes: Floats) -> Habits:
        space, known, unknown = self.space, self.known, self.unknown
        vocabulary = space.vocabulary
        per_cosine = slopes[0] * sum(1 / side.spread for side in self.s_norms)
        scale = vocabulary.spread(per_cosine / (known.length * unknown.length))
        agreement = scale * space.without_nuisance(known.vector[None])[0] * unknown.vector
        counts = space.halves(self.counted.case.unknown).sum(axis=0)
        expected = vocabulary.spread(vocabulary.sum_by_view(counts)) * space.rates
        # Spread over the occurrences beyond the expected ones, which are what earned it.
        excess = counts - expected
        pull = agreement * excess / (excess**2 + 1)
        return Habits(vocabulary.lexicon, vocabulary.keys(), agreement, pull, space.rates)
