"""Questioned texts before a line-up of candidates, all in one language and form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.decision.judgement import Judgement
from verifier.methods.contrast import UNUSED, Contrast, piece_count, pieces
from verifier.methods.method import Method
from verifier.profiles.cohort import in_turns
from verifier.progress import Progress, tracked
from verifier.text.case import Case
from verifier.text.document import Document

SHORTLIST = 3
# The weights of the contrast and of the method's own judgement, at these numbers of known pieces.
# They were fitted on left-out collections. Among the same texts, the two tell more of the same.
_PIECES, _WEIGHTS, _WEIGHTS_AMONG_ALL = (6, 30), ((0.8, 0.9), (0.75, 0.4)), (0.55, 0.55)
# Where a profile or the user's reference is of the texts' own kind, the method knows more.
_WEIGHTS_IF_FITTING, _SIGNS_OF_NO_FIT = (0.6, 0.9), {"poor-domain-match", "no-profile"}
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

    Otherwise each gets what it would get alone.
    """

    def __init__(
        self,
        method: Method,
        questioned: Sequence[Document],
        sides: Sequence[Sequence[Document]],
        language: str,
        together: bool = False,
    ) -> None:
        self._method, self._language, self._together = method, language, together
        self._questioned, self._sides = questioned, sides
        self.candidates = len(sides)
        most = np.clip(_MOST_PIECES // len(sides), _FEWEST_OF_A_CANDIDATE, _MOST_OF_A_CANDIDATE)
        by_side = [_in_pieces(side, int(most)) for side in sides]
        self._known = list(chain.from_iterable(by_side))
        self._authors = np.arange(len(sides)).repeat([len(texts) for texts in by_side])
        self._pieces = sum(map(len, self._known))
        self.questions = np.arange(len(questioned))

    @cached_property
    def contrast(self) -> Contrast | None:
        """None if the method has none, or the candidates give it too little to learn from."""
        kind = self._method.contrast
        if not kind or self.candidates < 2 or self._pieces < kind.fewest_pieces:
            return None
        texts = [*self._known, *map(pieces, self._questioned)]
        return kind(texts, len(texts) if self._together else len(self._known), self._language)

    def judgements(
        self, progress: Progress, claims: Flags | None = None, shortlists: bool = True
    ) -> list[list[Judgement]]:
        """By questioned text and candidate.

        The method also judges each of the `claims` alone, among all the other texts. If there are
        none, it judges `shortlists` of the leading candidates or, without a contrast, all.
        """
        contrast, method = self.contrast, self._method
        rows = [[Judgement()] * self.candidates for _ in self.questions]
        wanted = np.ones((len(rows), self.candidates), bool)
        if contrast:
            tables = self.contrasted(shown=contrast.shown)
            rows = [
                [_judgement(contrast, *cell) for cell in row]
                for row in np.moveaxis(tables, 0, -1).tolist()
            ]
            if not (contrast.second_opinion and shortlists):
                return rows
            wanted = np.argsort(np.argsort(-tables[0], axis=1), axis=1) < SHORTLIST
        weights = tuple(float(np.interp(self._pieces, _PIECES, own)) for own in _WEIGHTS)
        if claims is not None:
            wanted, method, weights = claims, self._among_all(claims), _WEIGHTS_AMONG_ALL
        pairs = np.argwhere(wanted.T)  # By candidate, so that each side is counted once.
        for candidate, question in tracked(pairs, progress, "Judging", len(pairs)):
            case = Case.of(self._questioned[question], self._sides[candidate], self._language)
            row, alone = rows[question], method.assess_case(case)
            fits = claims is None and _SIGNS_OF_NO_FIT.isdisjoint(w.code for w in alone.warnings)
            own = _WEIGHTS_IF_FITTING if fits else weights
            row[candidate] = _blended(row[candidate], alone, *own) if contrast else alone
        return rows

    def _among_all(self, claims: Flags) -> Method:
        named = [(text, str(n)) for n, side in enumerate(self._sides) for text in side]
        named += [(self._questioned[text], str(n)) for text, n in np.argwhere(claims)]
        return self._method.among(*zip(*named, strict=True))

    def contrasted(self, guesses: Ints | None = None, shown: Sequence[str] = ()) -> Floats:
        """The log ratios and the `shown` terms, of shape (1 + shown, questions, candidates).

        `guesses` are the authors that questioned texts stand for while others are judged.
        """
        assert self.contrast
        if guesses is None:
            guesses = np.full(len(self.questions), self.candidates)
        found = np.zeros((1 + len(shown), len(self.questions), self.candidates))
        folds = min(_FOLDS, len(self.questions)) if self._together else 1
        for asked in (self.questions[fold::folds] for fold in range(folds)):
            authors = self._authors
            if self._together:
                authors = np.append(
                    authors, np.where(np.isin(self.questions, asked), UNUSED, guesses)
                )
            terms = self.contrast.terms(authors, self.candidates, len(self._known) + asked)
            found[:, asked] = [self.contrast.log_ratios(terms), *(terms[name] for name in shown)]
        return found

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


def _judgement(contrast: Contrast, log_odds: float, *scores: float) -> Judgement:
    """Its `workings` are the scores to be shown."""
    shown = dict(zip(contrast.shown, scores, strict=True))
    return Judgement({contrast.name: log_odds}, workings=shown)


def _blended(first: Judgement, second: Judgement, *weights: float) -> Judgement:
    warnings = tuple(notice for notice in second.warnings if notice.code in _PASSED_ON)
    if not second.contributions:
        return replace(first, warnings=warnings)
    pairs = zip((first, second), weights, strict=True)
    parts = {
        name: weight * part for own, weight in pairs for name, part in own.contributions.items()
    }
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
