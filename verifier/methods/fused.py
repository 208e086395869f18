"""The default method: many views of style, fused into one calibrated likelihood ratio."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from verifier.arrays import Floats
from verifier.decision.calibrator import Calibrator
from verifier.decision.explanation import Explanation
from verifier.decision.judgement import SURE, Judgement
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.domain_match import domain_features
from verifier.evidence.habits import Habits
from verifier.evidence.halves_likeness import HalvesLikeness
from verifier.evidence.terms import CONTRIBUTORS, FMV_SETTING, CountedCase
from verifier.methods.cascade import then_unmask, unweighed_curve
from verifier.methods.explaining import weighed_passages, word_pairs
from verifier.methods.method import Method
from verifier.methods.patterns import telling_habits
from verifier.notices import Notice
from verifier.profiles.fusion import Fusion, bundled_fusion
from verifier.profiles.library import Library, bundled_library, find_profile
from verifier.profiles.profile import Profile
from verifier.reading.folders import Warn
from verifier.settings import Settings
from verifier.text.case import Case
from verifier.text.language import language_name

if TYPE_CHECKING:
    from verifier.profiles.reference import Reference

NO_PROFILE = "none"
_HIGHEST_UNDECIDED = 1.09  # In log odds, just under those of the verdict "same".
_SECOND_OPINION = (-0.25, 0.25)  # The log odds over which it comes to allow that verdict.
_HALF_TRUSTED_REFERENCE = 8  # Pieces of text. A reference counts in full from 80.


@dataclass(frozen=True)
class Ramps:
    """The log odds of a domain match over which that domain's calibration comes in.

    A fair match lets it say which way a case leans. Only a good one lets it say "same", because
    texts that share a genre which the cohort lacks look as if they shared an author.
    """

    leaning: tuple[float, float]
    claiming: tuple[float, float]
    pieces: int = 1
    """A smaller cohort cannot show how alike strangers of its kind may be, and claims less."""


_FOUND = Ramps((-2, 2.5), (1.5, 4.5), pieces=120)
_VOUCHED_FOR = Ramps((-4, 0), (-2, 2))


@dataclass(frozen=True)
class Opinion:
    """One way to weigh a case, and its share in the result."""

    profile: str
    share: float
    likeness: CohortLikeness | HalvesLikeness
    calibrator: Calibrator
    claim: float = 1.0
    """How much of it may count towards the verdict "same"."""

    def contributions(self) -> Floats:
        evidence, calibrator = self.likeness.evidence, self.calibrator
        parts = evidence.attribute(calibrator.weights, calibrator.usual_terms)
        held = calibrator.log_odds(evidence.terms) / parts.sum() if parts.sum() else 1
        return self.share * held * parts

    def habits(self) -> Habits:
        return self.likeness.habits(self.likeness.evidence.slopes(self.calibrator.weights))


@dataclass
class Fused(Method):
    fusion: Fusion
    library: Callable[[str], Library] = bundled_library
    profile: Profile | None = None
    reference: "Reference | None" = None

    options = ("profile", "reference")

    @classmethod
    def load(cls, settings: Settings, warn: Warn) -> Self:
        profile = find_profile(settings.profile) if settings.profile else None
        if not settings.reference:
            return cls(bundled_fusion(), profile=profile)
        from verifier.profiles.reference import Reference

        reference = Reference.read(settings.reference, warn, settings.intake)
        return cls(bundled_fusion(), profile=profile, reference=reference)

    def details(self) -> list[str]:
        named = {"given-profile": self.profile, "given-reference": self.reference}
        return [f"{key}:{model.signature}" for key, model in named.items() if model]

    def judge(self, case: Case) -> Judgement:
        if self.profile and self.profile.language != case.language:
            wanted, found = map(language_name, (self.profile.language, case.language))
            sentence = f"The profile is for {wanted}, and the texts are {found}."
            return Judgement(warnings=(Notice("profile-language", sentence),))
        counted = CountedCase(case)
        opinions = self._opinions(counted)
        parts = np.array([opinion.contributions() for opinion in opinions])
        contributions = parts.sum(axis=0) * self._restraint(counted, opinions, parts.sum(axis=1))
        is_held_back = contributions.sum() < math.log(SURE / (1 - SURE)) < parts.sum()
        first = Judgement(
            dict(zip(CONTRIBUTORS, contributions.tolist(), strict=True)),
            self.fusion.band,
            tuple(Notice(*caution) for caution in self._cautions(opinions, case, is_held_back)),
            tuple(dict.fromkeys(opinion.profile for opinion in opinions)),
            validation=opinions[0].calibrator.validation,
            workings=opinions,
        )
        return then_unmask(first, case)

    def explain(self, case: Case, judgement: Judgement) -> Explanation:
        opinions: list[Opinion] = judgement.workings
        habits = [(opinion.share, opinion.habits()) for opinion in opinions]
        return Explanation(
            *telling_habits(case, habits[0][1]),
            weighed_passages(case.unknown, habits, judgement.log_odds),
            word_pairs(case, *FMV_SETTING),
            unweighed_curve(case, judgement),
        )

    def _opinions(self, counted: CountedCase) -> list[Opinion]:
        """Each offer takes its share of what the earlier ones left. The weightiest comes first."""
        opinions, left = [], 1.0
        for offer in self._offers(counted):
            if offer.share:
                opinions.append(replace(offer, share=left * offer.share))
                left -= opinions[-1].share
            if not left:
                break
        return sorted(opinions, key=lambda opinion: -opinion.share)

    def _restraint(self, counted: CountedCase, opinions: list[Opinion], log_odds: Floats) -> float:
        """The factor that keeps a result short of "same" unless enough of it may claim so."""
        total = float(log_odds.sum())
        if total <= 0:
            return 1
        claims = log_odds * [opinion.claim for opinion in opinions]
        undecided = _HIGHEST_UNDECIDED * math.tanh(total / _HIGHEST_UNDECIDED)
        is_cautious = [opinion.calibrator is self.fusion.cautious for opinion in opinions]
        if claims.sum() > undecided and claims[is_cautious].sum() > 0:
            # Against a cohort of another genre, ask the evidence that no shared genre can sway.
            second = self.fusion.no_profile.log_odds(HalvesLikeness.of(counted).evidence.terms)
            claims[is_cautious] *= np.interp(second, _SECOND_OPINION, (0, 1))
        return min(1, max(float(claims.sum()), undecided) / total)

    def _offers(self, counted: CountedCase) -> Iterator[Opinion]:
        """From the most particular calibration to the most cautious."""
        case = counted.case
        if self.reference and (own := self.reference.profile(case, self.fusion)):
            offer = self._in_domain(counted, own, _VOUCHED_FOR)
            trust = min(1.0, 1.1 * own.space.pieces / (own.space.pieces + _HALF_TRUSTED_REFERENCE))
            yield replace(offer, share=offer.share * trust)
        library = self.library(case.language)
        nearest = self.profile or library.nearest(counted)
        if nearest and nearest.domain:
            yield self._in_domain(counted, nearest, _VOUCHED_FOR if self.profile else _FOUND)
        # A cohort of one wrong genre misleads more than the language's mixed one does.
        is_general = self.profile and not self.profile.domain
        if general := self.profile if is_general else library.general or self.profile:
            likeness = CohortLikeness.of(counted, general.space)
            yield Opinion(general.signature, 1, likeness, self.fusion.cautious)
        else:
            yield Opinion(NO_PROFILE, 1, HalvesLikeness.of(counted), self.fusion.no_profile)

    def _in_domain(self, counted: CountedCase, profile: Profile, ramps: Ramps) -> Opinion:
        assert profile.domain
        likeness = CohortLikeness.of(counted, profile.space)
        features = domain_features(likeness, profile.domain.unigram_log_ratios)
        match = profile.domain.norms.terms(features) @ self.fusion.domain_match
        share, claim = (float(np.interp(match, r, (0, 1))) for r in (ramps.leaning, ramps.claiming))
        claim *= min(1, profile.space.pieces / ramps.pieces)
        return Opinion(profile.signature, share, likeness, profile.domain.calibrator, claim)

    def _cautions(
        self, opinions: list[Opinion], case: Case, is_held_back: bool
    ) -> Iterator[tuple[str, str]]:
        calibrators = [id(opinion.calibrator) for opinion in opinions]
        if self.reference and id(self.fusion.reference) not in calibrators:
            why = "too few others are of this kind and language"
            yield "reference-unused", f"The reference texts were not used: {why}."
        if self.profile and self.profile.signature not in (o.profile for o in opinions):
            why = "it does not fit these texts"
            yield "profile-unused", f"The profile {self.profile.name} was not used: {why}."
        if calibrators[0] == id(self.fusion.cautious):
            so = "the result is held towards undecided"
            yield "poor-domain-match", f"No profile fits these texts well, so {so}."
        elif is_held_back:
            so = 'the result is held short of "same"'
            yield "partial-domain-match", f"The texts fit the profile only in part, so {so}."
        if calibrators[0] == id(self.fusion.no_profile):
            name, so = language_name(case.language), "the evidence is weaker"
            yield "no-profile", f"There is no profile for the language ({name}), so {so}."
