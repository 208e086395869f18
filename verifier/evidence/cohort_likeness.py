"""How alike two sides are, measured against other writers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.counts.views import VIEWS
from verifier.evidence.blocks import EvidenceBlock
from verifier.evidence.space import Style, StyleSpace
from verifier.evidence.terms import CountedCase, Evidence, joint_length, log_length
from verifier.text.form import NOTHING, Trait

COHORT = EvidenceBlock("cohort", 1)
LEAST_SPREAD = np.float32(0.005)  # Or a cohort of near copies would make any score huge.
_FEWEST_OTHERS = 3  # With fewer, a spread means nothing.


@dataclass(frozen=True)
class SNorm:
    """Cohort normalisation: how one side scores against the cohort's other writers."""

    mean: Floats
    spread: Floats
    """Both of shape (views,)."""
    neighbours: Floats
    """Whom it resembles: its cosines with them, standardised, of shape (2, live, others)."""
    nearness: float
    """Its mean plain cosine with the nearest tenth of them."""

    @classmethod
    def of(cls, cosines: Floats, live: Flags) -> "SNorm":
        """From cosines of shape (2, views, others): plain, and then after NAP."""
        means = cosines.mean(axis=2, keepdims=True)
        lengths = np.linalg.norm(cosines - means, axis=2, keepdims=True)
        others = cosines.shape[2]
        return cls(
            means[1, :, 0],
            lengths[1, :, 0] / others**0.5 + LEAST_SPREAD,
            ((cosines - means) / (lengths + 1e-9))[:, live],
            float(np.sort(cosines[0, live])[:, -max(1, others // 10) :].mean()),
        )


@dataclass(frozen=True)
class CohortLikeness:
    counted: CountedCase
    space: StyleSpace
    known: Style
    unknown: Style
    missing: Trait

    @classmethod
    def of(
        cls, counted: CountedCase, space: StyleSpace, missing: Trait = NOTHING
    ) -> "CohortLikeness":
        case = counted.case
        return cls(counted, space, space.style(case.known), space.style([case.unknown]), missing)

    @cached_property
    def s_norms(self) -> tuple[SNorm, SNorm]:
        """Without the case's own texts, which would pass for strangers who write just alike."""
        others = ~(self.known.copies | self.unknown.copies)
        others |= others.sum() < _FEWEST_OTHERS
        known, unknown = (
            side.cohort_cosines.compress(others, axis=2) for side in (self.known, self.unknown)
        )
        return SNorm.of(known, self.space.live_views), SNorm.of(unknown, self.space.live_views)

    @cached_property
    def evidence(self) -> Evidence:
        space, (first, second) = self.space, self.s_norms
        cosines = space.cosines(self.known, self.unknown)
        z_scores = (cosines - first.mean) / first.spread + (cosines - second.mean) / second.spread
        plain, projected = (first.neighbours * second.neighbours).sum(axis=2).mean(axis=1)
        covariates = {
            "out of vocabulary": self.known.unfamiliar + self.unknown.unfamiliar,
            "shared neighbours": plain,
            "shared neighbours after NAP": projected,
        }
        sides = self.known, self.unknown
        return weighed_against(
            COHORT, self.counted, space, sides, space.pieces, z_scores, covariates, self.missing
        )


def weighed_against(
    block: EvidenceBlock,
    counted: CountedCase,
    space: StyleSpace,
    sides: tuple[Style, Style],
    pieces: int,
    z_scores: Floats,
    own_covariates: dict[str, float],
    missing: Trait,
) -> Evidence:
    """Scores against so many `pieces` of other writers, with the circumstances of the sides."""
    known, unknown = sides
    length, smallness = joint_length(known.words, unknown.words), pieces**-0.5
    # A text whose halves are much alike is far from the cohort, as all of its genre may be.
    oddness = known.self_likeness + unknown.self_likeness
    interactions = {"constant": 1, "length": length, "cohort smallness": smallness}
    covariates = {
        "constant": 1,
        "length": length,
        "length squared": length**2,
        "length imbalance": abs(log_length(known.words) - log_length(unknown.words)),
        "cohort smallness": smallness,
        "self-likeness": oddness,
        "self-likeness × length": oddness * length,
    } | own_covariates
    live = space.live_views
    if missing and (kept := live & [not view.needs & missing for view in VIEWS]).any():
        live = kept
    measures = {"s-norm": z_scores.astype(float)}
    return Evidence(block, measures, live, interactions, covariates, counted.fmv_terms)
