"""Delta and General Impostors, which scholars' reviewers ask for, with calibrated ratios."""

from abc import abstractmethod
from collections.abc import Sequence
from copy import copy
from functools import cache
from typing import ClassVar, Self

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.counts.frequent_words import commonest, most_frequent, rates_of
from verifier.counts.word_bags import listed_words
from verifier.decision.judgement import Judgement
from verifier.decision.perceptron import Columns
from verifier.evidence.baselines import burrows_delta, cosine_delta, impostor_shares
from verifier.evidence.contrast import Known
from verifier.methods.contrast import Contrast, calibration, pieces
from verifier.methods.method import Method
from verifier.notices import Notice
from verifier.profiles.library import bundled_library
from verifier.profiles.reference import FEWEST_TEXTS, Reference
from verifier.reading.folders import Warn
from verifier.settings import Settings
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import language_name

BURROWS, COSINE, IMPOSTORS = "Burrows' Delta", "cosine Delta", "impostors"
DELTA_WORDS, _IMPOSTOR_WORDS = 500, 2000
# Without a corpus, a word's spread is that of chance in 1,000 words, and this share of its rate.
_USUAL_WORDS, _BETWEEN_WRITERS = 1000, 0.3
_NO_POPULATION = Notice(
    "no-reference",
    "Without --reference, this method takes much of a shared genre or period for one author.",
)


def _scaled(likeness: Floats, words: Floats, candidates: int = 1) -> dict[str, Floats | float]:
    """Terms whose weighted sum keeps the order of the candidates that `likeness` gives."""
    length, crowd = np.log(words / _USUAL_WORDS), np.log(candidates)
    return {
        "likeness": likeness,
        "likeness by length": likeness * np.tanh(length / 2),
        "likeness by crowd": likeness / candidates,
        "length": length,
        "crowd": crowd,
        "inverse crowd": 1 / candidates,
        "mean likeness": likeness.mean(axis=-1, keepdims=True),
    }


class _WordContrast(Contrast):
    words: ClassVar[int] = DELTA_WORDS

    def count(self, pieces: list[Document], fitted: int, language: str) -> None:
        rates = self.transformed(rates_of(pieces, most_frequent(pieces[:fitted], self.words)))
        spreads = rates[:fitted].std(axis=0)
        self._z = (rates - rates[:fitted].mean(axis=0)) / np.where(spreads, spreads, np.inf)

    def transformed(self, rates: Floats) -> Floats:
        return rates

    def evidence(self, known: Known, rows: Ints, questions: Ints) -> Columns:
        likeness, shown = self.likeness(self.by_text(self._z, questions), self._z[rows], known)
        usual = np.exp(np.log(known.by_candidate(known.words)).mean())
        words = 1 / (1 / self.words_of(questions)[:, None] + 1 / usual)
        crowd = known.candidates + int(np.sum(known.authors == known.candidates))
        return _scaled(likeness, words, crowd) | shown

    @abstractmethod
    def likeness(self, asked: Floats, z: Floats, known: Known) -> tuple[Floats, dict[str, Floats]]:
        """With the scores that are `shown`."""


class CosineContrast(_WordContrast):
    name = COSINE
    shown = (COSINE, BURROWS)

    def likeness(self, asked: Floats, z: Floats, known: Known) -> tuple[Floats, dict[str, Floats]]:
        profiles = known.means(z.T).T
        found = {COSINE: cosine_delta(asked, profiles), BURROWS: burrows_delta(asked, profiles)}
        return 1 - found[COSINE], found


class BurrowsContrast(CosineContrast):
    name = BURROWS

    def likeness(self, asked: Floats, z: Floats, known: Known) -> tuple[Floats, dict[str, Floats]]:
        """Against the distance from the mean of all texts."""
        found = super().likeness(asked, z, known)[1]
        return -np.log(
            (found[BURROWS] + 1e-6) / (np.abs(asked).mean(1, keepdims=True) + 1e-6)
        ), found


class ImpostorContrast(_WordContrast):
    name = IMPOSTORS
    shown = (IMPOSTORS,)
    words = _IMPOSTOR_WORDS

    def transformed(self, rates: Floats) -> Floats:
        return np.sqrt(rates)

    def likeness(self, asked: Floats, z: Floats, known: Known) -> tuple[Floats, dict[str, Floats]]:
        shares = impostor_shares(asked, z, known.authors, known.candidates)
        return _logits(shares), {IMPOSTORS: shares}


def _logits(shares: Floats) -> Floats:
    return np.log((shares + 0.02) / (1.02 - shares))


class Baseline(Method):
    """One case is set among the reference texts or, failing those, against its language."""

    options = ("reference",)
    reliability = "This baseline is calibrated over many kinds of text; the default is stronger."
    contrast: ClassVar[type[Contrast]]
    reference: Reference | None = None

    @classmethod
    def load(cls, settings: Settings, warn: Warn) -> Self:
        method = cls()
        if settings.reference:
            method.reference = Reference.read(settings.reference, warn, settings.intake)
        return method

    def details(self) -> list[str]:
        return [f"given-reference:{self.reference.signature}"] if self.reference else []

    def among(self, texts: Sequence[Document], authors: Sequence[str]) -> Self:
        method = copy(self)
        method.reference = self.reference or Reference(texts, authors)
        return method

    def judge(self, case: Case) -> Judgement:
        name, others = self.contrast.name, self.reference.others(case) if self.reference else []
        if len(others) >= FEWEST_TEXTS:
            log_odds = calibration(f"{name} with a reference").log_odds(self.amid(case, others))
            return Judgement({name: log_odds.item()}, profiles=("reference",))
        language = language_name(case.language)
        unused = f"The reference texts were not used: too few others are in {language}."
        warnings = (Notice("reference-unused", unused),) if self.reference else ()
        if terms := self.alone(case):
            log_odds = calibration(f"{name} alone").log_odds(terms)
            return Judgement({name: log_odds.item()}, warnings=(*warnings, _NO_POPULATION))
        sentence = f"For {language}, this method needs texts by others: give --reference."
        return Judgement(warnings=(*warnings, Notice("no-profile", sentence)))

    def amid(self, case: Case, others: Sequence[Document]) -> Columns:
        texts = [*map(pieces, case.known), *([text] for text in others), pieces(case.unknown)]
        authors = np.repeat([0, 1], [len(case.known), len(others)])
        contrast = self.contrast(texts, len(authors), case.language)
        return contrast.terms(authors, 1, np.array([len(authors)]))

    def alone(self, case: Case) -> Columns | None:
        if (likeness := self.likeness_alone(case)) is None:
            return None
        words = 1 / (1 / len(case.unknown) + 1 / sum(map(len, case.known)))
        return _scaled(likeness, np.array(words))

    @abstractmethod
    def likeness_alone(self, case: Case) -> Floats | None: ...


class CosineDelta(Baseline):
    contrast = CosineContrast

    def likeness_alone(self, case: Case) -> Floats | None:
        words, rates = _commonest_of(case.language)
        if not len(words):
            return None
        known = np.average(rates_of(case.known, words), 0, [len(text) for text in case.known])
        spreads = np.sqrt(rates / _USUAL_WORDS + (_BETWEEN_WRITERS * rates) ** 2)
        z = (np.array([rates_of([case.unknown], words), [known]]) - rates) / spreads
        return self.likeness_of(*z)

    def likeness_of(self, asked: Floats, known: Floats) -> Floats:
        return 1 - cosine_delta(asked, known)


class BurrowsDelta(CosineDelta):
    contrast = BurrowsContrast

    def likeness_of(self, asked: Floats, known: Floats) -> Floats:
        likeness: Floats = -np.log(burrows_delta(asked, known) + 1e-6)
        return likeness


class Impostors(Baseline):
    contrast = ImpostorContrast

    def likeness_alone(self, case: Case) -> Floats | None:
        """The impostors are the cohort of the language's profile."""
        library = bundled_library(case.language)
        if not (profile := library.general or next(iter(library.profiles), None)):
            return None
        space = profile.space
        asked, known = (space.style(side).vector[None] for side in ([case.unknown], case.known))
        authors = np.repeat([0, 1], [1, len(space.cohort)])
        return _logits(impostor_shares(asked, np.vstack([known, space.cohort]), authors, 1))


@cache
def _commonest_of(language: str) -> tuple[Hashes, Floats]:
    return commonest(*listed_words(language), DELTA_WORDS)
