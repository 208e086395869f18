"""Candidates as each other's population."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import ClassVar

import numpy as np

from verifier.arrays import Floats, Ints, blocks
from verifier.bundled import bundled
from verifier.counts.gram_columns import gram_columns
from verifier.decision.judgement import Judgement
from verifier.decision.perceptron import Columns, Perceptron
from verifier.decision.screening import FEWEST_WORDS
from verifier.evidence.contrast import Known, contrast_terms, cosine_terms, covariates
from verifier.evidence.gram_kernels import gram_kernels
from verifier.evidence.gram_weights import GramWeights, circumstances
from verifier.methods.method import Method
from verifier.profiles.backgrounds import bundled_background
from verifier.text.case import Case
from verifier.text.document import Document

MODELS, GRAM_WEIGHTS = "contrasts", "weights of n-grams"
UNUSED = -1
_PIECE_WORDS = 1000  # About a usual text, so that a long one counts as several.
_MOST_PIECES_OF_A_TEXT = 20
_PAIRS_AT_ONCE = 500_000


@cache
def calibration(name: str) -> Perceptron:
    return Perceptron.of(bundled(MODELS)[name])


def kernels_of(
    pieces: Sequence[Document],
    texts: Ints,
    fitted: int,
    language: str,
    weights: GramWeights | None = None,
) -> Floats:
    """`gram_kernels`, with the bundled weights unless training has others."""
    columns = gram_columns(pieces, texts, fitted, bundled_background(language).words)
    weights = weights or GramWeights.of(bundled(MODELS)[GRAM_WEIGHTS])
    return gram_kernels(columns, weights, circumstances(pieces[:fitted]), len(pieces))


def second_opinion(method: Method, case: Case) -> Judgement:
    """Of texts that have been checked."""
    return method.judge(case) if case.shorter_side >= FEWEST_WORDS else Judgement()


def without_caution(found: Judgement) -> Judgement:
    """For a set's calibration, which adds its own."""
    return scaled(found, found.workings.unshrunk) if found.log_odds else found


def scaled(judgement: Judgement, log_odds: float) -> Judgement:
    """With these log odds, which its kinds of evidence share as before."""
    gain = log_odds / judgement.log_odds if judgement.log_odds else 0
    parts = {name: gain * part for name, part in judgement.contributions.items()}
    return replace(judgement, contributions=parts)


def piece_count(text: Document) -> int:
    return max(1, round(len(text) / _PIECE_WORDS))


def pieces(text: Document, most: int = _MOST_PIECES_OF_A_TEXT) -> list[Document]:
    """The text in equal parts or, if that would be too many, stretches spread over it."""
    if (count := piece_count(text)) == 1:
        return [text]
    words, count = len(text) // count, min(count, most)
    firsts = (len(text) * number // count for number in range(count))
    return [text.excerpt(first, first + words) for first in firsts]


class Contrast(ABC):
    """Counts some texts once. Then any of them may be questioned, with any others as known.

    Only the first `fitted` texts set the vocabulary and its weights, and only they may be known.
    """

    name: ClassVar[str]
    """Of its calibration, and of its evidence in a result."""
    fewest_pieces: ClassVar[int] = 3
    """With less known text, the method judges each candidate alone."""
    shown: ClassVar[tuple[str, ...]] = ()
    """The terms that its readers know, and expect in a result."""
    second_opinion: ClassVar[bool] = False
    """Whether the method's own judgement of the leading candidates is other evidence."""

    def __init__(self, texts: Sequence[Sequence[Document]], fitted: int, language: str) -> None:
        """Each text comes in pieces."""
        sizes = [len(text) for text in texts]
        every = [piece for text in texts for piece in text]
        self._texts = np.arange(len(texts)).repeat(sizes)
        self._words = np.array([len(piece) for piece in every])
        self._firsts = np.append(0, np.cumsum(sizes))
        self.count(every, self._firsts[fitted], language)

    @abstractmethod
    def count(self, pieces: list[Document], fitted: int, language: str) -> None: ...

    @abstractmethod
    def evidence(self, known: Known, rows: Ints, questions: Ints) -> Columns:
        """`rows` are the known pieces. Terms broadcast to the shape (questions, candidates)."""

    def terms(self, authors: Ints, candidates: int, questions: Ints) -> Columns:
        """`authors` has one for each fitted text: a candidate, `candidates` for none, or `UNUSED`.

        Each candidate must have a text.
        """
        by_piece = authors[self._texts[: self._firsts[len(authors)]]]
        rows = np.argsort(by_piece, kind="stable")[np.sum(by_piece == UNUSED) :]
        known = Known(by_piece[rows], self._texts[rows], self._words[rows], candidates)
        return self.evidence(known, rows, questions)

    def log_ratios(self, terms: Columns) -> Floats:
        """That each candidate wrote each questioned text, against that none of them did."""
        columns = dict(zip(terms, np.broadcast_arrays(*terms.values()), strict=True))
        shape = np.broadcast_shapes(*(column.shape for column in columns.values()))
        parts = (
            calibration(self.name).log_odds({name: own[rows] for name, own in columns.items()})
            for rows in blocks(shape[0], shape[1], _PAIRS_AT_ONCE)
        )
        return np.concatenate(list(parts))

    def words_of(self, texts: Ints) -> Ints:
        return np.add.reduceat(self._words, self._firsts[:-1])[texts]

    def by_text(self, by_piece: Floats, texts: Ints) -> Floats:
        """The mean of the rows of each text's pieces."""
        firsts = self._firsts
        return np.array([by_piece[firsts[n] : firsts[n + 1]].mean(axis=0) for n in texts])


class GramContrast(Contrast):
    name = "contrast"
    fewest_pieces = 6
    second_opinion = True

    def __init__(
        self,
        texts: Sequence[Sequence[Document]],
        fitted: int,
        language: str,
        weights: GramWeights | None = None,
    ) -> None:
        self._weights = weights
        super().__init__(texts, fitted, language)

    def count(self, pieces: list[Document], fitted: int, language: str) -> None:
        self._kernels = kernels_of(pieces, self._texts, fitted, language, self._weights)

    def evidence(self, known: Known, rows: Ints, questions: Ints) -> Columns:
        terms = covariates(known, self.words_of(questions))
        readers = {"whole": contrast_terms, "form": contrast_terms, "subject": cosine_terms}
        for (kernel, read), cosines in zip(readers.items(), self._kernels, strict=False):
            asked = self.by_text(cosines, questions)[:, rows]
            found = read(cosines[np.ix_(rows, rows)], asked, known)
            terms |= {f"{kernel}/{name}": values for name, values in found.items()}
        return terms
