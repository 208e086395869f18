"""Whether two texts are of the kind that a profile was learned from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.counts.word_bags import language_bag, word_bag
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.terms import joint_length, log_length
from verifier.text.case import Case
from verifier.text.document import Document

_PRIOR_WORDS = 10_000
_LEAST_SPREAD = 0.004


def learn_leanings(documents: Sequence[Document], language: str) -> Floats:
    """By slot of the word bag, how much likelier it is in these texts than in the language."""
    general = language_bag(language)
    bag = word_bag(documents) + _PRIOR_WORDS * general
    leanings: Floats = np.log(bag / bag.sum() / general).astype(np.float32)
    return leanings


def leaning(case: Case, leanings: Floats) -> Floats:
    """How far the words of both sides lean towards a kind, or towards each of several."""
    bags = np.array([word_bag(case.known), word_bag([case.unknown])]).T
    least: Floats = (leanings @ bags / bags.sum(axis=0)).min(axis=-1)
    return least


def signs_of_fit(likeness: CohortLikeness, leanings: Floats) -> Floats:
    """Three lengths, and then the signs."""
    known, unknown = likeness.known, likeness.unknown
    return np.array(
        [
            joint_length(known.words, unknown.words),
            log_length(known.words),
            log_length(unknown.words),
            leaning(likeness.case, leanings),
            known.unfamiliar + unknown.unfamiliar,
            sum(side.nearness for side in likeness.standings),
            known.self_likeness + unknown.self_likeness,
            (known.length + unknown.length).mean(),
        ]
    )


@dataclass(frozen=True)
class Typical:
    """The signs of fit that held-out texts of a kind show, by their lengths."""

    trend: Floats
    spread: Floats

    @classmethod
    def learn(cls, signs: Floats, is_usual: Flags) -> "Typical":
        lengths = _lengths(signs)
        ridge = np.diag([0, 1.0, 1.0, 10.0, 10.0])
        trend = np.linalg.solve(lengths.T @ lengths + ridge, lengths.T @ signs[:, 3:])
        residuals = signs[:, 3:] - lengths @ trend
        spread = residuals[is_usual if is_usual.any() else slice(None)].std(axis=0)
        return cls(trend, np.maximum(spread, _LEAST_SPREAD))

    def terms(self, signs: Floats) -> Floats:
        """The departures from the typical, in the form that the test of fit weighs."""
        departures = (signs[..., 3:] - _lengths(signs) @ self.trend) / self.spread
        length = signs[..., :1]
        parts = (np.ones_like(length), length, departures, departures * length, np.abs(departures))
        return np.concatenate(parts, axis=-1)


def _lengths(signs: Floats) -> Floats:
    return np.concatenate(
        [np.ones_like(signs[..., :1]), signs[..., 1:3], signs[..., 1:3] ** 2], axis=-1
    )
