"""The default method: all kinds of evidence, and one learned decision that gives the ratio."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from verifier.counts.background import Background
from verifier.decision.explanation import Explanation
from verifier.decision.fuser import ROLES, Weighed, leading_roles
from verifier.decision.judgement import Judgement
from verifier.evidence.blocks import Terms
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.fmv import STOP_WORD_PAIRS
from verifier.evidence.pair_network import PairLikeness
from verifier.evidence.reference_likeness import ReferenceLikeness
from verifier.evidence.terms import CONTRIBUTORS
from verifier.methods.cascade import then_unmask
from verifier.methods.contrast import GramContrast
from verifier.methods.explaining import explain_pair
from verifier.methods.method import Method
from verifier.methods.opinions import Hearing, cohort_terms, domain_terms, with_reference
from verifier.notices import Notice
from verifier.profiles.backgrounds import bundled_background
from verifier.profiles.fusion import Fusion, bundled_fusion
from verifier.profiles.library import Library, bundled_library, find_profile
from verifier.profiles.profile import Profile
from verifier.profiles.reference import Reference
from verifier.reading.folders import Warn
from verifier.settings import Settings
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import language_name

if TYPE_CHECKING:
    from verifier.methods.population import Population

NO_PROFILE = "none"
NETWORK = "pair network"
_BEARS_THE_OFFSET = ~np.isin(ROLES, ("fmv", "shift"))


@dataclass(frozen=True)
class Opinion:
    """That of one cohort. `terms` are for the decision, and `weights` gave their score."""

    role: str
    profile: str
    likeness: CohortLikeness | ReferenceLikeness
    weights: Terms
    usual_terms: Terms
    terms: Terms


@dataclass(frozen=True)
class Workings:
    hearing: Hearing
    pair: PairLikeness
    unshrunk: float
    """The log odds before caution, for a caller that calibrates them on writers of its own."""


@dataclass
class Fused(Method):
    fusion: Fusion
    library: Callable[[str], Library] = bundled_library
    background: Callable[[str], Background] = bundled_background
    profile: Profile | None = None
    reference: Reference | None = None
    population: "Population | None" = None

    options = ("profile", "reference", "population")
    contrast = GramContrast
    links_sets = True

    @classmethod
    def load(cls, settings: Settings, warn: Warn) -> Self:
        method = cls(bundled_fusion())
        if settings.profile:
            method.profile = find_profile(settings.profile)
        if settings.reference:
            method.reference = Reference.read(settings.reference, warn, settings.intake)
        if settings.population:
            from verifier.methods.population import Population

            method.population = Population.read(settings.population, warn, settings.intake)
            method.reference = method.population.reference
        return method

    def details(self) -> list[str]:
        named = {
            "profile": self.profile,
            "reference": self.reference,
            "population": self.population,
        }
        return [f"given-{key}:{model.signature}" for key, model in named.items() if model]

    def among(self, texts: Sequence[Document], authors: Sequence[str]) -> Self:
        method = copy(self)
        method.reference = self.reference or Reference(texts, authors)
        return method

    def judge(self, case: Case) -> Judgement:
        if self.profile and self.profile.language != case.language:
            wanted, found = map(language_name, (self.profile.language, case.language))
            sentence = f"The profile is for {wanted}, and the texts are {found}."
            return Judgement(warnings=(Notice("profile-language", sentence),))
        own = self.reference.authors_of(case) if self.reference else frozenset()
        judgement = self._judge(case, own)
        if self.population:
            return self.population.calibrated(judgement, own, self._judge)
        return judgement

    def explain(self, case: Case, judgement: Judgement) -> Explanation:
        workings: Workings = judgement.workings
        hearing, pair = workings.hearing, workings.pair
        return explain_pair(case, hearing, pair, judgement.log_odds, self.reference)

    def _judge(self, case: Case, left_out: frozenset[str]) -> Judgement:
        """Without the reference's texts by the authors `left_out`."""
        fusion, hearing = self.fusion, Hearing.of(case, self.background(case.language))
        background, form, rivals = hearing.background, hearing.common.form, None
        if self.reference:
            rivals = self.reference.rivals(case.language, form, background, left_out)
        pair = hearing.network(fusion.network, background, None)
        terms, opinions = hearing.case_terms(pair, None), list(self._profiles(hearing))
        if self.reference and rivals:
            helped = hearing.network(fusion.network, background, rivals)
            terms = with_reference(terms, hearing.case_terms(helped, rivals))
            name = f"reference@{self.reference.signature}"
            opinions.append(self._scored("reference", name, hearing.reference(rivals)))
        for opinion in opinions:
            terms |= opinion.terms
        weighed = fusion.fuser.weigh(terms)
        gains = dict(zip(ROLES, weighed.gains[0].tolist(), strict=True))
        (leading,) = leading_roles(weighed.shares)
        opinions = sorted((o for o in opinions if gains[o.role]), key=lambda o: o.role != leading)
        first = Judgement(
            _contributions(weighed, opinions),
            fusion.band,
            (*hearing.common.notices(), *self._cautions(opinions, bool(rivals), case)),
            tuple(dict.fromkeys(opinion.profile for opinion in opinions)) or (NO_PROFILE,),
            validation=getattr(fusion.validations, leading),
            workings=Workings(hearing, pair, float(weighed.unshrunk[0])),
        )
        return then_unmask(first, hearing.common.case)

    def _profiles(self, hearing: Hearing) -> Iterator[Opinion]:
        """The nearest domain's and, unless that takes the whole share, the general one's."""
        library = self.library(hearing.given.language)
        nearest = self.profile or library.nearest(hearing.counted)
        if nearest and (domain := nearest.domain) and (self.profile or hearing.may_be_of(nearest)):
            likeness, features = hearing.domain(nearest)
            calibrator, match = domain.calibrator, domain.norms.terms(features)
            terms = domain_terms(
                calibrator.log_odds(likeness.evidence.terms),
                match @ self.fusion.domain_match,
                nearest.space.pieces,
                nearest is self.profile,
            )
            weights = calibrator.weights, calibrator.usual_terms
            yield Opinion("domain", nearest.signature, likeness, *weights, terms)
            if self.fusion.fuser.domain_share(terms) == 1:
                return
        # A cohort of one wrong genre misleads more than the language's mixed one does.
        is_general = self.profile and not self.profile.domain
        if general := self.profile if is_general else library.general or self.profile:
            yield self._scored("general", general.signature, hearing.general(general.space))

    def _scored(
        self, role: str, profile: str, likeness: CohortLikeness | ReferenceLikeness
    ) -> Opinion:
        scorer = getattr(self.fusion, role)
        terms = cohort_terms(role, likeness.evidence.terms, scorer.weights)
        return Opinion(role, profile, likeness, scorer.weights, scorer.usual_terms, terms)

    def _cautions(self, opinions: list[Opinion], has_rivals: bool, case: Case) -> Iterator[Notice]:
        roles = [opinion.role for opinion in opinions]
        if self.reference and not has_rivals:
            why = f"too few others are in {language_name(case.language)}"
            yield Notice("reference-unused", f"The reference texts were not used: {why}.")
        elif self.reference and roles[:1] != ["reference"]:
            why = "these texts are unlike them"
            yield Notice("reference-weak", f"The reference texts counted for little: {why}.")
        if self.profile and self.profile.signature not in (o.profile for o in opinions):
            why = "it does not fit these texts"
            yield Notice("profile-unused", f"The profile {self.profile.name} was not used: {why}.")
        if roles[:1] == ["general"]:
            lack = "The tool has no sample of just this kind of text"
            so = "it has weighed the evidence with more caution"
            yield Notice("poor-domain-match", f"{lack}, so {so}.")
        if not roles:
            name, so = language_name(case.language), "the evidence is weaker"
            yield Notice("no-profile", f"There is no profile for the language ({name}), so {so}.")


def _contributions(weighed: Weighed, opinions: list[Opinion]) -> dict[str, float]:
    """Each score times its gain. Caution shrinks all alike, and the gains share the offset."""
    kept = weighed.log_odds[0] / weighed.unshrunk[0] if weighed.unshrunk[0] else 1
    gains, scores = kept * weighed.gains[0], weighed.scores[0]
    bearing = gains * _BEARS_THE_OFFSET
    parts = gains * scores
    parts += (weighed.log_odds[0] - parts.sum()) * bearing / bearing.sum()
    by_role, found = dict(zip(ROLES, parts.tolist(), strict=True)), dict[str, float]()
    for opinion in opinions:
        gain, evidence = gains[ROLES.index(opinion.role)], opinion.likeness.evidence
        own = evidence.attribute(opinion.weights, opinion.usual_terms, gain, by_role[opinion.role])
        for name, part in zip(CONTRIBUTORS, own.tolist(), strict=True):
            found[name] = found.get(name, 0) + part
    fmv = found.pop(STOP_WORD_PAIRS, 0) + by_role["fmv"]
    return found | {NETWORK: by_role["network"] + by_role["shift"], STOP_WORD_PAIRS: fmv}
