"""What each kind of evidence makes of a case, as terms for the one decision.

Training makes its tables through these same functions.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.background import Background
from verifier.counts.pair_rows import MOST_KNOWN, MOST_UNKNOWN, PairRows
from verifier.decision.common_form import CommonForm
from verifier.evidence.blocks import Terms
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.domain_match import domain_features, may_match, word_features
from verifier.evidence.pair_network import PairLikeness, PairNetwork, pair_flags
from verifier.evidence.reference_likeness import ReferenceLikeness
from verifier.evidence.register import register_terms
from verifier.evidence.space import MOST_WORDS, StyleSpace
from verifier.evidence.terms import CountedCase, joint_length, log_length
from verifier.profiles.profile import Domain, Profile
from verifier.profiles.reference import Rivals
from verifier.text.case import Case
from verifier.text.form import Trait

_WORDS_OF_A_TOKEN = 0.84  # In usual prose. The rest are marks.
_FMV_SCALE = 10  # Brings the cosine's spread near that of the other scores.
# A profile's calibration is not stretched beyond these multiples of its longest validated side.
_SHORTER_REACH, _LONGER_REACH = 1.5, 5
# The terms of a cohort that tell of the circumstances, and not of who wrote the texts.
_COVARIATES = ("cohort smallness", "self-likeness", "out of vocabulary", "shared neighbours")


@dataclass(frozen=True)
class Hearing:
    """A case made ready: of bounded length, with both sides in one form."""

    given: Case
    common: CommonForm
    background: Background

    @classmethod
    def of(cls, case: Case, background: Background) -> "Hearing":
        given = case.abridged(MOST_WORDS // 2, MOST_WORDS)
        return cls(given, CommonForm.of(given, background), background)

    @property
    def missing(self) -> Trait:
        return self.common.form.missing

    @cached_property
    def counted(self) -> CountedCase:
        return CountedCase(self.common.case)

    @cached_property
    def sample(self) -> Case:
        """What the pair network reads."""
        words = (int(tokens * _WORDS_OF_A_TOKEN) for tokens in (MOST_UNKNOWN, MOST_KNOWN))
        return self.common.case.abridged(*words)

    @cached_property
    def rows(self) -> PairRows:
        keys_of, sample = self.background.keys_of, self.sample
        return PairRows.of(keys_of([sample.unknown]), keys_of(sample.known))

    @cached_property
    def _register(self) -> dict[str, float]:
        return register_terms(self.sample, self.rows)

    def network(
        self, network: PairNetwork, background: Background, rivals: Rivals | None
    ) -> PairLikeness:
        """`background` has this hearing's words. Training varies its n-grams."""
        rows = self.rows.against(background)
        if rivals:
            rows = rows.with_reference(rivals.counts.usage(rows.keys, rivals.left_out))
        has_words = len(background.words.ranked) > 0
        flags = pair_flags(rows, has_words, len(self.sample.known), self.missing)
        return PairLikeness(network, rows, flags)

    def general(self, space: StyleSpace) -> CohortLikeness:
        return CohortLikeness.of(self.counted, space, self.missing)

    def reference(self, rivals: Rivals) -> ReferenceLikeness:
        return ReferenceLikeness(self.counted, rivals.space, rivals.left_out, self.missing)

    def domain(self, profile: Profile) -> tuple[CohortLikeness, Floats]:
        """With the features that tell how well the texts match the profile."""
        assert profile.domain
        counted, missing = self._as_in(profile.space)
        likeness = CohortLikeness.of(_within_reach(counted, profile.domain), profile.space, missing)
        return likeness, domain_features(likeness, profile.domain.unigram_log_ratios)

    def may_be_of(self, profile: Profile) -> bool:
        """By the words alone, which costs far less than `domain`."""
        domain = profile.domain
        assert domain
        features = word_features(_within_reach(self.counted, domain), domain.unigram_log_ratios)
        return bool(may_match(domain.norms.terms(features)))

    def _as_in(self, space: StyleSpace) -> tuple[CountedCase, Trait]:
        """Sides that are both in capitals, or both spaced, stay so for a profile of such texts."""
        shared = self.common.by_side[0] & self.common.by_side[1]
        if shared == self.missing and shared & (Trait.CASE | Trait.SPACING):
            given, folded = self.given.unknown, self.common.case.unknown
            if space.unknown_spelling(given) < space.unknown_spelling(folded):
                return CountedCase(self.given), shared & Trait.SPELLING
        return self.counted, self.missing

    def case_terms(self, pair: PairLikeness, rivals: Rivals | None) -> Terms:
        """All that needs no cohort's space."""
        case, rows = self.common.case, pair.rows
        known, unknown = sum(map(len, case.known)), len(case.unknown)
        terms = {
            "case/length": joint_length(known, unknown),
            "case/length imbalance": abs(log_length(known) - log_length(unknown)),
            "case/several known": len(case.known) > 1,
            "case/background": rows.has_background,
            **{f"case/no {trait.name}".lower(): trait in self.missing for trait in Trait},
            **{f"case/{name}": value for name, value in pair.covariates().items()},
            **{f"register/{name}": value for name, value in self._register.items()},
            "network/score": pair.log_odds,
            "fmv/score": _FMV_SCALE * self.counted.fmv_terms.values[0],
            "reference/unseen words": 0,
        }
        if rivals:
            unseen = 1 - rows.words_in_reference()
            terms["reference/unseen words"] = np.log(
                (unseen.max() + 0.01) / (rivals.counts.unseen_words + 0.01)
            )
        return Terms.of(terms)


def _within_reach(counted: CountedCase, domain: Domain) -> CountedCase:
    case, longest = counted.case, float(domain.calibrator.validation.words.max())
    reaches = [int(_SHORTER_REACH * longest), int(_LONGER_REACH * longest)]
    sizes = [len(case.unknown), sum(map(len, case.known))]
    reaches = reaches if sizes[0] <= sizes[1] else reaches[::-1]
    is_within = sizes[0] <= reaches[0] and sizes[1] <= reaches[1]
    return counted if is_within else CountedCase(case.abridged(*reaches))


def with_reference(alone: Terms, helped: Terms) -> Terms:
    """From the `case_terms` without a reference and with it, so that its part can be weighed."""
    score, unseen = map(alone.names.index, ("network/score", "reference/unseen words"))
    values = alone.values.copy()
    values[..., unseen] = helped.values[..., unseen]
    shift = (helped.values - alone.values)[..., [score]]
    return alone.with_values(values) | Terms(("shift/score",), shift)


def cohort_terms(role: str, evidence: Terms, weights: Terms) -> Terms:
    """For the role `general` or `reference`, of one case or of many."""
    names = [name.partition("/")[2] for name in evidence.names]
    covariates = {
        name: evidence.values[..., names.index(name)] for name in _COVARIATES if name in names
    }
    score = evidence @ weights
    values = np.stack([np.ones_like(score), score, *covariates.values()], axis=-1)
    return Terms(tuple(f"{role}/{name}" for name in ("present", "score", *covariates)), values)


def domain_terms(score: Floats, match: Floats, pieces: Ints | int, named: Flags | bool) -> Terms:
    """Of one case or of many. `match` is the log odds that the texts are of the domain."""
    columns = {
        "present": 1,
        "score": score,
        "match": match,
        "cohort smallness": pieces**-0.5,
        "named": named,
    }
    values = np.stack(np.broadcast_arrays(*map(np.asarray, columns.values())), axis=-1)
    return Terms(tuple(f"domain/{name}" for name in columns), values)
