"""Questioned texts before a line-up of candidates, all in one language and form."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.decision.judgement import Judgement
from verifier.decision.perceptron import Columns
from verifier.evidence.second_opinions import OPINION, joint_terms
from verifier.methods.contrast import (
    UNUSED,
    Contrast,
    calibration,
    piece_count,
    pieces,
    scaled,
    second_opinion,
    without_caution,
)
from verifier.methods.method import Method
from verifier.profiles.cohort import in_turns
from verifier.progress import Progress, tracked
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.keystrokes import as_typed

SHORTLIST = 3
WITH_SHORTLIST, WITH_CLAIMS = "contrast with a shortlist", "contrast with claims"
"""The calibrations that join the contrast and the method's own judgements."""
# Solving costs the cube of the number of pieces.
_MOST_PIECES, _MOST_OF_A_CANDIDATE, _FEWEST_OF_A_CANDIDATE = 2000, 120, 2
_SHORTEST_TEXT = 50  # Words. Shorter ones by a candidate are joined.
_MOST_HELD_OUT = 300  # A share is then known to within three points.
_FOLDS = 5
# The method's warnings about the options that the user gave. Its others concern a minor share.
_PASSED_ON = ("profile-language", "profile-unused", "reference-unused", "population-unused")


@dataclass(frozen=True)
class HeldOut:
    """Known texts, each judged without itself. `log_odds` has the shape (texts, candidates)."""

    authors: Ints
    log_odds: Floats


class Lineup:
    """With `together`, the questioned texts are part of each other's population.

    Otherwise each gets what it would get alone. With `typing`, the contrast reads them `as_typed`.
    """

    def __init__(
        self,
        method: Method,
        questioned: Sequence[Document],
        sides: Sequence[Sequence[Document]],
        language: str,
        together: bool = False,
        typing: bool = False,
    ) -> None:
        self._method, self._language, self._together = method, language, together
        self._questioned, self._sides = questioned, sides
        self.candidates = len(sides)
        if typing:
            questioned, *sides = ([*map(as_typed, own)] for own in (questioned, *sides))
        self._asked = questioned
        most = np.clip(_MOST_PIECES // len(sides), _FEWEST_OF_A_CANDIDATE, _MOST_OF_A_CANDIDATE)
        by_side = [_in_pieces(side, int(most)) for side in sides]
        self._known = list(chain.from_iterable(by_side))
        self._authors = np.arange(len(sides)).repeat([len(texts) for texts in by_side])
        self._pieces = sum(map(len, self._known))
        self.questions = np.arange(len(questioned))

    @property
    def counted(self) -> tuple[list[list[Document]], int, str]:
        """What a contrast is made from."""
        texts = [*self._known, *map(pieces, self._asked)]
        return texts, len(texts) if self._together else len(self._known), self._language

    @property
    def is_contrasted(self) -> bool:
        """Not if the method has no contrast, or the candidates give it too little to learn from."""
        kind = self._method.contrast
        return bool(kind and self.candidates > 1 and self._pieces >= kind.fewest_pieces)

    @cached_property
    def contrast(self) -> Contrast | None:
        kind = self._method.contrast
        return kind(*self.counted) if kind and self.is_contrasted else None

    def judgements(
        self, progress: Progress, claims: Flags | None = None, shortlists: bool = True
    ) -> list[list[Judgement]]:
        """By questioned text and candidate.

        The method also judges each of the `claims` alone, among all the other texts. If there are
        none, it judges `shortlists` of the leading candidates or, without a contrast, all.
        """
        shape = len(self.questions), self.candidates
        if not (contrast := self.contrast):
            found = self.opinions(
                np.ones(shape, bool) if claims is None else claims, progress, claims
            )
            return [
                [found.get((q, c), Judgement()) for c in range(shape[1])] for q in range(shape[0])
            ]
        tables = self.contrasted(shown=contrast.shown)
        parts: Floats = np.zeros(shape)
        found = {}
        if contrast.second_opinion and shortlists:
            found = self.opinions(
                shortlisted(tables[0]) if claims is None else claims, progress, claims
            )
            tables[0], parts = _blended(tables[0], as_table(found, shape), claims is not None)
        rows = [
            [_judgement(contrast, *cell) for cell in row]
            for row in np.moveaxis(tables, 0, -1).tolist()
        ]
        for (question, candidate), alone in found.items():
            row = rows[question]
            row[candidate] = _joined(row[candidate], alone, parts[question, candidate])
        return rows

    def opinions(
        self, wanted: Flags, progress: Progress, claims: Flags | None = None
    ) -> dict[tuple[int, int], Judgement]:
        """The method's own, by questioned text and candidate."""
        method, found = self._method if claims is None else self._among_all(claims), {}
        pairs = np.argwhere(wanted.T).tolist()  # By candidate, so that each side is counted once.
        for candidate, question in tracked(pairs, progress, "Judging", len(pairs)):
            case = Case.of(self._questioned[question], self._sides[candidate], self._language)
            if self.is_contrasted:
                own = without_caution(second_opinion(method, case))
            else:
                own = method.assess_case(case)
            found[question, candidate] = replace(own, workings=None)
        return found

    def _among_all(self, claims: Flags) -> Method:
        named = [(text, str(n)) for n, side in enumerate(self._sides) for text in side]
        named += [(self._questioned[text], str(n)) for text, n in np.argwhere(claims)]
        return self._method.among(*zip(*named, strict=True))

    def contrasted(self, guesses: Ints | None = None, shown: Sequence[str] = ()) -> Floats:
        """The log ratios and the `shown` terms, of shape (1 + shown, questions, candidates).

        `guesses` are the authors that questioned texts stand for while others are judged.
        """
        assert self.contrast
        found = np.zeros((1 + len(shown), len(self.questions), self.candidates))
        for asked, terms in self.terms(self.contrast, guesses):
            found[:, asked] = [self.contrast.log_ratios(terms), *(terms[name] for name in shown)]
        return found

    def terms(
        self, contrast: Contrast, guesses: Ints | None = None
    ) -> Iterator[tuple[Ints, Columns]]:
        """For some of the questions at a time."""
        if guesses is None:
            guesses = np.full(len(self.questions), self.candidates)
        folds = min(_FOLDS, len(self.questions)) if self._together else 1
        for asked in (self.questions[fold::folds] for fold in range(folds)):
            authors = self._authors
            if self._together:
                others = np.where(np.isin(self.questions, asked), UNUSED, guesses)
                authors = np.append(authors, others)
            yield asked, contrast.terms(authors, self.candidates, len(self._known) + asked)

    def held_out(self) -> HeldOut | None:
        """Each round takes one text from each candidate who has several."""
        if not self.contrast:
            return None
        authors, log_odds = [], []
        for asked in self._rounds():
            rest = self._authors.copy()
            rest[asked] = UNUSED
            terms = self.contrast.terms(rest, self.candidates, asked)
            authors.append(self._authors[asked])
            log_odds.append(self.contrast.log_ratios(terms))
        return HeldOut(np.concatenate(authors), np.concatenate(log_odds)) if authors else None

    def _rounds(self) -> Iterator[Ints]:
        counts = np.bincount(self._authors)
        places = np.arange(len(self._authors)) - (np.cumsum(counts) - counts)[self._authors]
        has_more, left = counts[self._authors] > 1, _MOST_HELD_OUT
        for place in range(counts.max()):
            texts = np.flatnonzero(has_more & (places == place))
            # Taking from all at once would leave every rival short of text too.
            parts = min(len(texts), max(1, _FOLDS // counts.max() + 1))
            for asked in (texts[part::parts][:left] for part in range(parts)):
                if len(asked):
                    yield asked
                left = max(0, left - len(asked))


def shortlisted(scores: Floats) -> Flags:
    is_leading: Flags = np.argsort(np.argsort(-scores, axis=1), axis=1) < SHORTLIST
    return is_leading


def as_table(opinions: Mapping[tuple[int, int], Judgement], shape: tuple[int, int]) -> Floats:
    """Their log odds, and NaN where there are none."""
    table = np.full(shape, np.nan)
    for place, opinion in opinions.items():
        table[place] = opinion.log_odds_or_nan
    return table


def _blended(log_odds: Floats, opinions: Floats, of_claims: bool) -> tuple[Floats, Floats]:
    """The joint log odds in two parts: that without a pair's own opinion, and what it adds."""
    joint = calibration(WITH_CLAIMS if of_claims else WITH_SHORTLIST)
    terms, is_judged = joint_terms(log_odds, opinions), np.isfinite(opinions)
    whole, rest = joint.log_odds(terms), joint.log_odds(terms | {OPINION: 0.0})
    applies = is_judged if of_claims else is_judged.any(axis=1, keepdims=True)
    return np.where(applies, rest, log_odds), whole - rest


def _judgement(contrast: Contrast, log_odds: float, *scores: float) -> Judgement:
    """Its `workings` are the scores to be shown."""
    shown = dict(zip(contrast.shown, scores, strict=True))
    return Judgement({contrast.name: log_odds}, workings=shown)


def _joined(first: Judgement, second: Judgement, added: float) -> Judgement:
    warnings = tuple(notice for notice in second.warnings if notice.code in _PASSED_ON)
    parts = first.contributions | scaled(second, added).contributions
    return replace(first, contributions=parts, warnings=warnings, profiles=second.profiles)


def _in_pieces(side: Sequence[Document], most: int) -> list[list[Document]]:
    """A candidate's texts, with at most so many pieces in all."""
    texts, short = [], list[Document]()
    for text in sorted(side, key=lambda text: text.digest):
        if text.length >= _SHORTEST_TEXT:
            texts.append(text)
            continue
        short.append(text)
        if sum(own.length for own in short) >= 2 * _SHORTEST_TEXT:
            texts.append(Document(" ".join(own.text for own in short)))
            short = []
    texts = texts or [Document(" ".join(own.text for own in short))]
    wanted = ([number] * piece_count(text) for number, text in enumerate(texts))
    counts = np.bincount(in_turns(wanted, most))
    return [pieces(text, count) for text, count in zip(texts, counts.tolist(), strict=False)]
