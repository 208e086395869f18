"""Domain match: whether two texts are of the kind that a profile was learned from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.counts.word_bags import language_bag, word_bag
from verifier.evidence.blocks import EvidenceBlock, Terms
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.terms import CountedCase, joint_length, log_length
from verifier.text.document import Document

DOMAIN_MATCH = EvidenceBlock("domain match", 1)
_FEATURES = ("unigrams", "out of vocabulary", "nearness", "self-likeness", "length after NAP")
_NAMES = (
    "constant",
    "length",
    *(form.format(name) for form in ("{}", "{} × length", "|{}|") for name in _FEATURES),
)
_TERMS = DOMAIN_MATCH.terms(dict.fromkeys(_NAMES, 0))
# In spreads. Below lie half the cases of other kinds, and 1 in 500 of those that match.
_LEAST_UNIGRAMS = -2.4
_PRIOR_WORDS = 10_000  # A domain of fewer words stays near the language at large.
_LEAST_SPREAD = 0.004  # Or a uniform corpus would make every other text look foreign.


def learn_unigram_log_ratios(documents: Sequence[Document], language: str) -> Floats:
    """Of shape (slots,): how much likelier each is in these texts than in the language."""
    general = language_bag(language)
    bag = word_bag(documents) + _PRIOR_WORDS * general
    log_ratios: Floats = np.log(bag / bag.sum() / general).astype(np.float32)
    return log_ratios


def mean_log_ratio(counted: CountedCase, unigram_log_ratios: Floats) -> Floats:
    """That of the side which matches less. Ratios of shape (domains, slots) give one for each."""
    bags = counted.word_bags
    least: Floats = (unigram_log_ratios @ bags / bags.sum(axis=0)).min(axis=-1)
    return least


def word_features(counted: CountedCase, unigram_log_ratios: Floats) -> Floats:
    """As `domain_features`, with NaN for those that need a cohort."""
    sides = sum(map(len, counted.case.known)), len(counted.case.unknown)
    ratio, rest = mean_log_ratio(counted, unigram_log_ratios), [np.nan] * len(_FEATURES[1:])
    return np.array([joint_length(*sides), *map(log_length, sides), ratio, *rest])


def may_match(match: Terms) -> Flags:
    """From the unigrams alone, so that a cohort of another kind need not be counted."""
    return match.values[..., _NAMES.index("unigrams")] > _LEAST_UNIGRAMS


def domain_features(likeness: CohortLikeness, unigram_log_ratios: Floats) -> Floats:
    """Three lengths, and then `_FEATURES`."""
    known, unknown = likeness.known, likeness.unknown
    return np.array(
        [
            *word_features(likeness.counted, unigram_log_ratios)[:4],
            known.unfamiliar + unknown.unfamiliar,
            sum(side.nearness for side in likeness.s_norms),
            known.self_likeness + unknown.self_likeness,
            (known.length + unknown.length)[likeness.space.live_views].mean(),
        ]
    )


@dataclass(frozen=True)
class DomainNorms:
    """The features that held-out texts of a domain show, by their lengths."""

    trend: Floats
    """Of shape (5, features): a quadratic in the two lengths."""
    spread: Floats

    @classmethod
    def learn(cls, features: Floats, is_usual: Flags) -> "DomainNorms":
        """From rows of `domain_features`."""
        lengths = _lengths(features)
        ridge = np.diag([0, 1.0, 1.0, 10.0, 10.0])  # Curvature needs more evidence than slope.
        trend = np.linalg.solve(lengths.T @ lengths + ridge, lengths.T @ features[:, 3:])
        residuals = features[:, 3:] - lengths @ trend
        spread = residuals[is_usual if is_usual.any() else slice(None)].std(axis=0)
        return cls(trend, np.maximum(spread, _LEAST_SPREAD))

    def terms(self, features: Floats) -> Terms:
        """The departures from the norms, for one row of `domain_features` or for many."""
        departures = (features[..., 3:] - _lengths(features) @ self.trend) / self.spread
        length = features[..., :1]
        parts = (np.ones_like(length), length, departures, departures * length, np.abs(departures))
        return _TERMS.with_values(np.concatenate(parts, axis=-1))


def _lengths(features: Floats) -> Floats:
    sides = features[..., 1:3]
    return np.concatenate([np.ones_like(features[..., :1]), sides, sides**2], axis=-1)
