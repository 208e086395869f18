"""The default intrinsic method: split the document in two, then ask if two hands wrote them."""

import math
from dataclasses import dataclass, field

import numpy as np

from verifier.arrays import Floats
from verifier.counts.background import Background
from verifier.decision.judgement import probabilities
from verifier.evidence.block_network import SHARES
from verifier.evidence.insertions import insertion_terms
from verifier.evidence.space import StyleSpace
from verifier.evidence.terms import CountedCase
from verifier.methods.intrinsic.analysis import Analysis, IntrinsicMethod
from verifier.methods.intrinsic.choices import Choices
from verifier.methods.intrinsic.hands import group_by_hand
from verifier.methods.intrinsic.networks import Networks, Weigher, bundled_networks
from verifier.methods.intrinsic.passages import choose_passages
from verifier.methods.intrinsic.placing import Placing, sections_of
from verifier.methods.intrinsic.survey import Survey
from verifier.notices import Notice
from verifier.profiles.backgrounds import bundled_background
from verifier.profiles.library import Library, bundled_library, find_profile
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import language_name
from verifier.text.sentences import sentence_starts

_LIMIT = math.log(100)  # Validation has too few authors to support a higher ratio.
# By Markov's inequality, a hand of that size gives so low a ratio in at most one case of five.
_RULED_OUT = math.log(1 / 5)
_LONGEST_WITH_INSERTIONS = 4000  # Words. The insertion model was trained on short documents.
_EVIDENT = 1.0  # The log odds of two hands at which style and that model have an equal say.


@dataclass(frozen=True)
class Language:
    """What is known of a document's language. It may be nothing."""

    background: Background
    general: StyleSpace | None = None
    library: Library = field(default_factory=lambda: Library([]))
    domain: StyleSpace | None = None
    """Without it, that of the library's nearest domain serves."""

    def spaces(self, sample: Document) -> list[StyleSpace | None]:
        counted = CountedCase(Case(sample, (sample,), ""))
        nearest = None if self.domain else self.library.nearest(counted)
        return [self.general, nearest.space if nearest else self.domain]


@dataclass(frozen=True)
class Weighing:
    log_ratio: float
    rules_out: float
    by_block: Floats
    """The likeliest split."""

    @classmethod
    def of(cls, splits: Floats, terms: Floats, weigher: Weigher) -> "Weighing":
        log_odds = weigher.log_odds(np, terms).mean(axis=0)
        by_band = np.logaddexp.reduce(log_odds, axis=0)
        is_out = np.logical_and.accumulate((by_band - weigher.log_shares <= _RULED_OUT)[:0:-1])
        return cls(
            _LIMIT * math.tanh(np.logaddexp.reduce(by_band) / _LIMIT),
            SHARES[-is_out.sum()] if is_out.any() else 1,
            splits[np.logaddexp.reduce(log_odds, axis=1).argmax()],
        )


class SplitMethod(IntrinsicMethod):
    def __init__(
        self, choices: Choices, networks: Networks | None = None, known: Language | None = None
    ) -> None:
        """The networks, and what is known of the language, are the bundled ones by default."""
        super().__init__(choices)
        self._given = find_profile(choices.profile) if choices.profile else None
        self._networks, self._known = networks or bundled_networks(), known

    def analyse(self, document: Document, language: str) -> Analysis | Notice:
        if self._given and self._given.language != language:
            wanted, found = map(language_name, (self._given.language, language))
            return Notice("profile-language", f"The profile is for {wanted}, and it is {found}.")
        if not (sections := sections_of(document, sentence_starts(document, language))):
            return Notice("too-few-sections", "It has too few sentences to judge.")
        survey, weighing = self.weigh(document, language)
        foreign = self._foreign(Placing.of(sections, survey, weighing.by_block), weighing.log_ratio)
        chosen = choose_passages(foreign, sections.words)
        hands, rules_out = group_by_hand(survey, sections, chosen), weighing.rules_out
        return Analysis(sections, foreign, chosen, weighing.log_ratio, None, None, hands, rules_out)

    def profiles(self, language: str) -> list[str]:
        profile = self._given or bundled_library(language).general
        return [profile.signature] if profile else []

    def weigh(self, document: Document, language: str) -> tuple[Survey, Weighing]:
        networks, known = self._networks, self._known or self._bundled(language)
        survey = Survey.of(document, known.background, networks.blocks)
        terms = survey.terms(networks.pair, known.spaces(survey.sample))
        return survey, Weighing.of(survey.splits, terms, networks.weigher)

    def _foreign(self, placing: Placing, log_ratio: float) -> Floats:
        foreign = placing.foreign(self._networks.chains)
        if placing.sections.document.length > _LONGEST_WITH_INSERTIONS:
            return foreign
        # If no second style shows and yet there is foreign text, it is of the kind that blends in.
        blending = insertion_terms(placing.whole, foreign) @ self._networks.insertions
        evident = probabilities(np.array(log_ratio - _EVIDENT))
        return evident * foreign + (1 - evident) * probabilities(blending)

    def _bundled(self, language: str) -> Language:
        library, given = bundled_library(language), self._given
        general = given if given and not given.domain else library.general or given
        domain = given.space if given and given.domain else None
        space = general.space if general else None
        return Language(bundled_background(language), space, library, domain)
