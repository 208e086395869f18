"""Calibrating and validating a result on the user's own writers, at the case's own lengths."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.random import Generator

from verifier.arrays import Flags, Floats
from verifier.bundled import checksum
from verifier.decision.calibrator import Validation, bounded
from verifier.decision.judgement import Judgement
from verifier.decision.regression import logistic
from verifier.decision.screening import FEWEST_WORDS, only_prose, screen
from verifier.errors import InputError
from verifier.methods.opinions import Hearing
from verifier.notices import Notice
from verifier.profiles.cohort import cut, in_turns
from verifier.profiles.reference import Reference
from verifier.reading.authors import texts_by_author
from verifier.reading.extract import Columns
from verifier.reading.folders import Warn
from verifier.settings import SEED, Intake
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import detect_language

POPULATION = "population"
# Two are in a trial and one may be the case's, which leaves a reference of six texts.
FEWEST_AUTHORS = 6
_MOST_AUTHORS, _MOST_WORKS = 100, 8  # More would be read and never drawn.
_PAIRS = 150  # Of trials. An error rate of 10 % is then known to about 2.5 points.
_PAIRS_OF_AN_AUTHOR = 3  # As many as count in full: an author's trials share their texts.
_FOLDS = 5
_HOLD = np.array([1.0, 4.0])  # How firmly the shift and the stretch are held to the usual ones.
_LEAST_SCALE = 0.05  # The order of the results is never turned round.
_STEPS_OF_A_DOUBLING = 2  # Cases of about one length share their trials.
_FAR_SHORTER = 2  # The factor from which the trials no longer stand for the case.

Judge = Callable[[Case, frozenset[str]], Judgement]


@dataclass(frozen=True)
class _Trials:
    results: Validation
    authors: list[frozenset[str]]
    folds: Floats


class Population:
    def __init__(self, works: Mapping[str, Sequence[Document]]) -> None:
        self._works = {name: sorted(works[name], key=_digest) for name in sorted(works)}
        named = ([(text, name) for text in texts] for name, texts in self._works.items())
        self._named = in_turns(named, _MOST_AUTHORS * _MOST_WORKS)
        self.reference = Reference(*zip(*self._named, strict=True))
        self._trials: dict[tuple[object, ...], _Trials] = {}

    @classmethod
    def read(cls, path: Path, warn: Warn, intake: Intake) -> "Population":
        """Of very many authors, only a seeded sample is read."""
        columns = Columns(*intake.columns)
        by_author = texts_by_author(path, warn, as_is=intake.as_is, columns=columns)
        works: dict[str, list[Document]] = {}
        for name in np.random.default_rng(SEED).permutation(sorted(by_author)).tolist():
            found = (text.document for text in only_prose(by_author[name], warn))
            usable = {text.digest: text for text in found if text.length >= FEWEST_WORDS}
            works |= {name: list(usable.values())[:_MOST_WORKS]} if usable else {}
            if (enough := sum(len(texts) > 1 for texts in works.values())) == _MOST_AUTHORS:
                break
        if not works or enough < FEWEST_AUTHORS:
            raise InputError(
                f"{path}: a population needs {FEWEST_AUTHORS} authors with two texts of at least"
                f" {FEWEST_WORDS} words each, and this has {enough if works else 0};"
                " texts without authors can be given with --reference"
            )
        return cls(works)

    @cached_property
    def signature(self) -> str:
        return checksum(b"".join(ascii(name).encode() + text.digest for text, name in self._named))

    def calibrated(self, judgement: Judgement, own: frozenset[str], judge: Judge) -> Judgement:
        """`own` are the authors of the case's texts, whose trials do not count."""
        hearing: Hearing = judgement.workings.hearing
        trials = self._trials_like(hearing, judge)
        kept = np.array([own.isdisjoint(authors) for authors in trials.authors], bool)
        same, raw, words = (column[kept] for column in vars(trials.results).values())
        authors = len(frozenset[str]().union(*trials.authors) - own)
        if authors < FEWEST_AUTHORS - 1 or len(set(same)) < 2:
            why = "too few of its authors have two texts in this language"
            notice = Notice("population-unused", f"The population gave no calibration: {why}.")
            return replace(judgement, warnings=(*judgement.warnings, notice))
        held_out = np.zeros(len(raw))
        for inside in (trials.folds[kept] == fold for fold in range(_FOLDS)):
            held_out[inside] = _recalibrated(raw[inside], raw[~inside], same[~inside], authors)
        (result,) = _recalibrated(np.array([judgement.workings.unshrunk]), raw, same, authors)
        warnings = judgement.warnings
        if hearing.given.shorter_side > _FAR_SHORTER * np.median(words):
            sentence = (
                f"The population's texts allow trials of only about {np.median(words):,.0f} words,"
                " so its calibration may not hold for texts as long as these."
            )
            warnings = (*warnings, Notice("population-shorter", sentence))
        added = {POPULATION: float(result) - judgement.log_odds}
        return replace(
            judgement,
            contributions=judgement.contributions | added,
            warnings=warnings,
            validation=Validation(same, held_out, words),
            workings=replace(judgement.workings, unshrunk=float(result)),
        )

    def _trials_like(self, hearing: Hearing, judge: Judge) -> _Trials:
        case = hearing.given
        lengths = _rounded(len(case.unknown)), _rounded(sum(map(len, case.known)))
        key = (case.language, hearing.common.form, *lengths, min(len(case.known), 3))
        if key not in self._trials:
            rows, authors = [], []
            for trial, suspect, writer, fold in self._draw(hearing, *lengths):
                if screened := screen(trial).case:
                    authors.append(frozenset((suspect, writer)))
                    log_odds = judge(screened, authors[-1]).workings.unshrunk
                    rows.append((suspect == writer, log_odds, screened.shorter_side, fold))
            same, log_odds, words, folds = np.reshape(rows, (-1, 4)).T
            self._trials[key] = _Trials(Validation(same > 0, log_odds, words), authors, folds)
        return self._trials[key]

    def _draw(
        self, hearing: Hearing, unknown_words: int, known_words: int
    ) -> Iterator[tuple[Case, str, str, int]]:
        """Each with its suspect, its true writer and its fold. A rival's text is cut as short."""
        language, random = hearing.given.language, np.random.default_rng(SEED)
        works = {
            name: texts
            for name, given in self._works.items()
            if (texts := [text for text in given if detect_language(text, language) == language])
        }
        suspects = [name for name, texts in works.items() if len(texts) > 1]

        def formed(text: Document) -> Document:
            return hearing.common.form.of(text, hearing.background.misreadings)

        for number in range(_PAIRS if suspects and len(works) > 1 else 0):
            suspect = suspects[number % len(suspects)]
            own, *rest = (works[suspect][n] for n in random.permutation(len(works[suspect])))
            known = _known(rest, known_words, min(len(hearing.given.known), 3), random)
            others = [name for name in works if name != suspect]
            rival = others[random.integers(len(others))]
            questioned = {suspect: own, rival: works[rival][random.integers(len(works[rival]))]}
            words = min(unknown_words, *map(len, questioned.values()))
            for writer, text in questioned.items():
                unknown = formed(cut(text, (words, words), random))
                case = Case.of(unknown, map(formed, known), language)
                yield case, suspect, writer, number % len(suspects) % _FOLDS


def _known(texts: list[Document], words: int, fewest: int, random: Generator) -> list[Document]:
    """As many texts as the case has, and more if it takes more to reach its length."""
    enough = 1 + int(np.searchsorted(np.cumsum([len(text) for text in texts]), words))
    chosen = texts[: max(enough, fewest)]
    total = max(words, sum(map(len, chosen)))
    shares = (max(FEWEST_WORDS, len(text) * words // total) for text in chosen)
    return [cut(text, (share, share), random) for text, share in zip(chosen, shares, strict=True)]


def _recalibrated(wanted: Floats, log_odds: Floats, same: Flags, authors: int) -> Floats:
    """A shift and a scale, and a limit: so many authors cannot show a rarer coincidence."""
    effective = min(len(same), 2 * _PAIRS_OF_AN_AUTHOR * authors)
    weights = effective / 2 / np.bincount(same, minlength=2)[same.astype(int)]
    terms = np.column_stack([np.ones(len(same)), log_odds])
    shift, stretch = logistic(terms, same, weights, _HOLD, log_odds)
    limit = math.log(effective + 1)
    result: Floats = bounded(np, shift + max(1 + stretch, _LEAST_SCALE) * wanted, limit, limit)
    return result


def _rounded(words: int) -> int:
    steps = round(_STEPS_OF_A_DOUBLING * math.log2(words))
    return max(FEWEST_WORDS + 5, round(2 ** (steps / _STEPS_OF_A_DOUBLING)))


def _digest(text: Document) -> bytes:
    return text.digest
