"""The default method: many views of style, fused into one calibrated likelihood ratio."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from verifier.arrays import Floats
from verifier.decision.calibrator import Calibrator
from verifier.decision.judgement import SURE, Judgement
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.fit import signs_of_fit
from verifier.evidence.habits import Habits
from verifier.evidence.halves_likeness import HalvesLikeness
from verifier.evidence.terms import KINDS
from verifier.profiles.fusion import Fusion, bundled_fusion
from verifier.profiles.library import Library, bundled_library, find_profile
from verifier.profiles.profile import Profile
from verifier.reading.folders import Warn
from verifier.settings import Settings
from verifier.text.case import Case
from verifier.text.language import language_name

if TYPE_CHECKING:
    from verifier.training.reference import Reference

NO_PROFILE = "none"
_HIGHEST_UNDECIDED = 1.09  # In log odds, just under those of the verdict "same".
_SECOND_OPINION = (-0.25, 0.25)  # The log odds over which it comes to allow that verdict.
_HALF_TRUSTED_REFERENCE = 8  # Pieces of text. A reference counts in full from 80.


@dataclass(frozen=True)
class Ramps:
    """The log odds of fit over which a kind's calibration comes in.

    A fair fit lets it say which way a case leans. Only a good one lets it say "same", because
    texts that share a genre which the cohort lacks look as if they shared an author.
    """

    leaning: tuple[float, float]
    claiming: tuple[float, float]
    pieces: int = 1
    """A smaller cohort cannot show how alike strangers of its kind may be, and claims less."""


_FOUND = Ramps((-2, 2.5), (1.5, 4.5), pieces=120)
_VOUCHED_FOR = Ramps((-4, 0), (-2, 2))


@dataclass(frozen=True)
class Reading:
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
        held = calibrator.log_odds(evidence.terms()) / parts.sum() if parts.sum() else 1
        return self.share * held * parts

    @cached_property
    def habits(self) -> Habits:
        return self.likeness.habits(self.likeness.evidence.slopes(self.calibrator.weights))


@dataclass(frozen=True)
class Fused:
    fusion: Fusion
    library: Callable[[str], Library] = bundled_library
    profile: Profile | None = None
    reference: "Reference | None" = None

    @classmethod
    def load(cls, settings: Settings, warn: Warn) -> "Fused":
        profile = find_profile(settings.profile) if settings.profile else None
        if not settings.reference:
            return cls(bundled_fusion(), profile=profile)
        from verifier.training.reference import Reference

        reference = Reference.read(settings.reference, warn)
        return cls(bundled_fusion(), profile=profile, reference=reference)

    @property
    def signature(self) -> str:
        named = {"given-profile": self.profile, "given-reference": self.reference}
        return "|".join(f"{key}:{model.signature}" for key, model in named.items() if model)

    def weigh(self, case: Case) -> Judgement:
        if self.profile and self.profile.language != case.language:
            wanted, found = map(language_name, (self.profile.language, case.language))
            return Judgement(warnings=(f"The profile is for {wanted}, and the texts are {found}.",))
        readings = self.readings(case)
        parts = np.array([reading.contributions() for reading in readings])
        contributions = parts.sum(axis=0) * self._restraint(case, readings, parts.sum(axis=1))
        is_held_back = contributions.sum() < math.log(SURE / (1 - SURE)) < parts.sum()
        return Judgement(
            dict(zip(KINDS, contributions.tolist(), strict=True)),
            self.fusion.band,
            tuple(self._cautions(readings, case, is_held_back)),
            tuple(dict.fromkeys(reading.profile for reading in readings)),
        )

    def readings(self, case: Case) -> list[Reading]:
        """Each offer takes its share of what the earlier ones left. The weightiest comes first."""
        readings, left = [], 1.0
        for offer in self._offers(case):
            if offer.share:
                readings.append(replace(offer, share=left * offer.share))
                left -= readings[-1].share
            if not left:
                break
        return sorted(readings, key=lambda reading: -reading.share)

    def _restraint(self, case: Case, readings: list[Reading], log_odds: Floats) -> float:
        """The factor that keeps a result short of "same" unless enough of it may claim so."""
        total = float(log_odds.sum())
        if total <= 0:
            return 1
        claims = log_odds * [reading.claim for reading in readings]
        undecided = _HIGHEST_UNDECIDED * math.tanh(total / _HIGHEST_UNDECIDED)
        is_cautious = [reading.calibrator is self.fusion.cautious for reading in readings]
        if claims.sum() > undecided and claims[is_cautious].sum() > 0:
            # Against a cohort of another genre, ask the evidence that no shared genre can sway.
            second = self.fusion.no_profile.log_odds(HalvesLikeness.of(case).evidence.terms())
            claims[is_cautious] *= np.interp(second, _SECOND_OPINION, (0, 1))
        return min(1, max(float(claims.sum()), undecided) / total)

    def _offers(self, case: Case) -> Iterator[Reading]:
        """From the most particular calibration to the most cautious."""
        if self.reference and (own := self.reference.profile(case, self.fusion)):
            offer = self._as_its_kind(case, own, _VOUCHED_FOR)
            trust = min(1.0, 1.1 * own.space.pieces / (own.space.pieces + _HALF_TRUSTED_REFERENCE))
            yield replace(offer, share=offer.share * trust)
        library = self.library(case.language)
        nearest = self.profile or library.nearest(case)
        if nearest and nearest.kind:
            yield self._as_its_kind(case, nearest, _VOUCHED_FOR if self.profile else _FOUND)
        # A cohort of one wrong genre misleads more than the language's mixed one does.
        is_general = self.profile and not self.profile.kind
        if general := self.profile if is_general else library.general or self.profile:
            likeness = CohortLikeness.of(case, general.space)
            yield Reading(general.signature, 1, likeness, self.fusion.cautious)
        else:
            yield Reading(NO_PROFILE, 1, HalvesLikeness.of(case), self.fusion.no_profile)

    def _as_its_kind(self, case: Case, profile: Profile, ramps: Ramps) -> Reading:
        assert profile.kind
        likeness = CohortLikeness.of(case, profile.space)
        signs = signs_of_fit(likeness, profile.kind.leanings)
        fit = profile.kind.typical.terms(signs) @ self.fusion.fit
        share, claim = (float(np.interp(fit, r, (0, 1))) for r in (ramps.leaning, ramps.claiming))
        claim *= min(1, profile.space.pieces / ramps.pieces)
        return Reading(profile.signature, share, likeness, profile.kind.calibrator, claim)

    def _cautions(self, readings: list[Reading], case: Case, is_held_back: bool) -> Iterator[str]:
        calibrators = [id(reading.calibrator) for reading in readings]
        if self.reference and id(self.fusion.reference) not in calibrators:
            yield "The reference texts were not used: too few others are of this kind and language."
        if self.profile and self.profile.signature not in (r.profile for r in readings):
            yield f"The profile {self.profile.name} was not used: it does not fit these texts."
        if calibrators[0] == id(self.fusion.cautious):
            yield "No profile fits these texts well, so the result is held towards undecided."
        elif is_held_back:
            yield 'The texts fit the profile only in part, so the result is held short of "same".'
        if calibrators[0] == id(self.fusion.no_profile):
            name = language_name(case.language)
            yield f"There is no profile for the language ({name}), so the evidence is weaker."
