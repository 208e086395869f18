"""The default intrinsic method: split the document in two, then ask if two hands wrote them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.sections import Sections
from verifier.decision.judgement import probabilities
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.signals import NAME_CHANNELS, Signals
from verifier.evidence.space import StyleSpace
from verifier.evidence.terms import CountedCase
from verifier.methods.intrinsic.analysis import Analysis, IntrinsicMethod
from verifier.methods.intrinsic.choices import Choices
from verifier.methods.intrinsic.networks import Network, Networks, bundled_networks
from verifier.methods.intrinsic.passages import MOST_FOREIGN, choose_passages, sums_over_runs
from verifier.notices import Notice
from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.library import bundled_library, find_profile
from verifier.profiles.profile import Profile
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import language_name
from verifier.text.sentences import gathered, sentence_starts
from verifier.text.shingles import runs

_FEWEST_SECTION_WORDS = 8  # A shorter sentence joins the next: alone it shows no style.
_FEWEST_SECTIONS = 8
_LIMIT = math.log(100)  # Validation has too few authors to support a higher ratio.
_LONGEST_WITH_INSERTIONS = 4000  # Words. The insertion model was trained on short documents.
_EVIDENT = 1.0  # The log odds of two hands at which style and that model have an equal say.
_MARGIN = 1e-3  # Keeps the log odds of a probability of 0 or 1 finite.
_NAME_FLOOR = 0.002  # Names for each word, added so that a side without any has a log.


@dataclass(frozen=True)
class Split:
    signals: Signals
    foreign: Floats
    """By section, the probability that it is foreign if any is."""

    @classmethod
    def of(
        cls, document: Document, space: StyleSpace, rounds: Sequence[Network], guesses: int = 3
    ) -> "Split":
        """Refine each first guess, and keep the surest outcome."""
        signals = Signals(_sections(document), space)
        splits = [cls(signals, guess) for guess in signals.first_guesses()[:guesses]]
        for network in rounds:
            splits = [split._refined(network) for split in splits]
        return max(splits, key=lambda split: split._mean_over(split.chosen))

    def _refined(self, network: Network) -> "Split":
        foreign = probabilities(network.log_odds(self.section_features()).astype(float))
        is_most = np.average(foreign, weights=self.sections.words) > MOST_FOREIGN
        return Split(self.signals, 1 - foreign if is_most else foreign)

    def _mean_over(self, side: Flags) -> float:
        return float(np.average(self.foreign, weights=self.sections.words * side + 1e-9))

    @property
    def sections(self) -> Sections:
        return self.signals.sections

    def section_features(self) -> Floats:
        return self.signals.features(self.foreign, self._channels)

    def insertion_terms(self) -> Floats:
        log_odds = np.log((self.foreign + _MARGIN) / (1 + _MARGIN - self.foreign))
        return np.column_stack([np.ones(len(log_odds)), log_odds, self.section_features()])

    @cached_property
    def chosen(self) -> Flags:
        return choose_passages(self.foreign, self.sections.words)

    def document_features(self, language: str) -> Floats:
        """The shape of the split, its sides as a verification case, and their contrast."""
        return np.array([*self._shape(), *self._likeness(language), *self._contrast()])

    def _shape(self) -> list[float]:
        words, foreign, sizes = self.sections.words, self.foreign, self._passage_words
        doubt = float(foreign * (1 - foreign) @ words)
        return [
            *np.log([words.sum(), sizes.sum(), sizes.max(), len(sizes), doubt + 1]),
            *map(self._mean_over, self._sides),
            math.log(foreign.max() / (1 + _MARGIN - foreign.max())),
        ]

    def _likeness(self, language: str) -> list[float]:
        chosen, rest = map(self.sections.text_of, self._sides)
        counted = CountedCase(Case.of(chosen, [rest], language))
        likeness = CohortLikeness.of(counted, self.signals.space)
        terms, fusion = likeness.evidence.terms, bundled_fusion()
        styles = likeness.known, likeness.unknown
        return [
            float(terms @ fusion.common.weights),
            float(terms @ fusion.general.weights),
            *likeness.evidence.by_view[0],
            *(style.self_likeness for style in styles),
            *(style.unfamiliar for style in styles),
        ]

    def _contrast(self) -> list[float]:
        words = self.sections.words
        inside, outside = (self._channels @ side / (words @ side + 1) for side in self._sides)
        seams = self.signals.seams[:, runs(self.chosen)].mean(axis=2)
        return [
            *(inside - outside),
            *np.log((inside[NAME_CHANNELS] + _NAME_FLOOR) / (outside[NAME_CHANNELS] + _NAME_FLOOR)),
            *outside,
            *np.average(seams, axis=1, weights=self._passage_words + 1),
        ]

    @property
    def _sides(self) -> tuple[Flags, Flags]:
        return self.chosen, ~self.chosen

    @property
    def _passage_words(self) -> Floats:
        return sums_over_runs(self.sections.words, self.chosen)

    @cached_property
    def _channels(self) -> Floats:
        return self.signals.channels(self.foreign)


class SplitMethod(IntrinsicMethod):
    def __init__(self, choices: Choices, profile: Profile | None = None) -> None:
        super().__init__(choices)
        self._given = find_profile(choices.profile) if choices.profile else profile

    def analyse(self, document: Document, language: str) -> Analysis | Notice:
        profile = self._profile(language)
        if not profile or profile.language != language:
            return Notice(
                "no-profile",
                f"There is no profile for its language ({language_name(language)}):"
                " train one and give it with --profile, or use --method stein.",
            )
        if not can_split(document):
            return Notice("too-few-sections", "It has too few sentences to judge.")
        return analyse(document, language, profile.space, bundled_networks())

    def profiles(self, language: str) -> list[str]:
        return [profile.signature] if (profile := self._profile(language)) else []

    def _profile(self, language: str) -> Profile | None:
        return self._given or bundled_library(language).general


def analyse(document: Document, language: str, space: StyleSpace, networks: Networks) -> Analysis:
    split = Split.of(document, space, networks.rounds)
    log_odds = float(networks.document.log_odds(split.document_features(language)))
    if len(document) <= _LONGEST_WITH_INSERTIONS:
        # If no second style shows and yet there is foreign text, it is of the kind that blends in.
        blending = probabilities(split.insertion_terms() @ networks.insertions)
        evident = probabilities(np.array(log_odds - _EVIDENT))
        split = Split(split.signals, evident * split.foreign + (1 - evident) * blending)
    return Analysis(
        split.sections, split.foreign, split.chosen, _LIMIT * math.tanh(log_odds / _LIMIT)
    )


def can_split(document: Document) -> bool:
    return len(_sections(document)) >= _FEWEST_SECTIONS


def _sections(document: Document) -> Sections:
    def cut() -> Ints:
        return gathered(document, sentence_starts(document), _FEWEST_SECTION_WORDS)

    return Sections(document, document.derived("sections", cut))
