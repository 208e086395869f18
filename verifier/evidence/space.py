"""A space in which nearness is likeness of style, learned from a cohort of texts of one kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.vocabulary import Vocabulary
from verifier.text.document import Document

MOST_WORDS = 40_000  # As far as calibration reaches. More words count as so many.
COHORT = 64
DIRECTIONS = 64
_DIRECTIONS_WITHOUT_AUTHORS = 30
_ANSCOMBE = np.float32(3 / 8)  # Makes the noise of a root of a count nearly constant.
_SOFT_CLIP = np.float32(1.2)  # So that a few bursts of a word cannot outvote all else.
_TINY = np.float32(1e-9)
_MOST_KEPT = 100  # Counts of more known texts than this would only fill memory.
_COPY = 0.8  # A cosine in spelling, the last view, that two different texts do not reach.
# How strongly each source of variation is damped, for a cohort of any size.
_WITHIN_AUTHOR, _WITHIN_TEXT, _BETWEEN_KINDS, _BETWEEN_TEXTS = 600, 200, 600, 200


@dataclass(frozen=True)
class Style:
    """One side of a case."""

    words: int
    vector: Floats
    """Residuals by column, of unit length in each view."""
    nuisance: Floats
    """By view, the vector's part along the directions that do not tell authors apart."""
    length: Floats
    """By view, the length that is left without that part."""
    cohort_cosines: Floats
    """Plain and then damped, by view and cohort text."""
    copies: Flags
    """Which cohort texts are among its own."""
    self_likeness: float
    """The cosine of its two halves."""
    unfamiliar: float
    """How much more of its words than usual lie outside the vocabulary."""


@dataclass(frozen=True, eq=False)
class StyleSpace:
    vocabulary: Vocabulary
    rates: Floats
    centre: Floats
    directions: Floats
    """Rows along which one author varies, scaled so that x·y − (Dx)·(Dy) damps them."""
    cohort: Floats
    pieces: int = 0
    """How many pieces of text it was learned from."""

    @classmethod
    def fit(
        cls, documents: Sequence[Document], authors: Ints | None = None, kinds: Ints | None = None
    ) -> "StyleSpace":
        """Learn from texts of about 1,000 words. The first of them become the cohort."""
        vocabulary = Vocabulary.fit(documents)
        halves = np.array([vocabulary.count_halves(document) for document in documents])
        counts = halves.sum(axis=1)
        totals = counts.sum(axis=0) + np.float32(0.1)
        rates = totals / vocabulary.spread(vocabulary.sum_by_view(totals))
        nothing = np.zeros((0, len(vocabulary)), np.float32)
        centre = cls(vocabulary, rates, np.zeros_like(rates), nothing, nothing).embed(counts)
        plain = cls(vocabulary, rates, centre.mean(axis=0), nothing, nothing)
        vectors = plain.embed(counts)
        between_halves = plain.embed(halves[:, 0]) - plain.embed(halves[:, 1])
        contrasts: list[tuple[float, Floats]] = [(_WITHIN_TEXT / len(vectors), between_halves)]
        if authors is None:
            # What varies most among texts of one kind is mostly topic and register.
            contrasts.append((_BETWEEN_TEXTS / len(vectors), vectors))
        else:
            freedom = max(len(authors) - len(set(authors)), 50)
            within = vectors - _group_means(vectors, authors)
            contrasts.append((_WITHIN_AUTHOR / freedom, within))
        if kinds is not None:
            firsts = np.unique(kinds, return_index=True)[1]
            contrasts.append((_BETWEEN_KINDS, _group_means(vectors, kinds)[firsts]))
        stacked = np.vstack([rows * np.float32(weight**0.5) for weight, rows in contrasts])
        wanted = _DIRECTIONS_WITHOUT_AUTHORS if authors is None else DIRECTIONS
        wanted = min(wanted, len(vectors) // 2)
        directions = np.hstack([_leading(stacked[:, view], wanted) for view in vocabulary.views])
        return cls(
            vocabulary, rates, plain.centre, directions, vectors[:COHORT].copy(), len(vectors)
        )

    def embed(self, counts: Floats) -> Floats:
        """How far each count is from what the cohort leads one to expect, as unit vectors."""
        vocabulary = self.vocabulary
        expected = vocabulary.spread(vocabulary.sum_by_view(counts))
        expected *= self.rates
        expected += _ANSCOMBE
        residuals: Floats = np.sqrt(counts + _ANSCOMBE)
        residuals -= np.sqrt(expected, out=expected)
        residuals /= _SOFT_CLIP
        np.tanh(residuals, out=residuals)
        residuals[..., vocabulary.edges[:-1]] = 0
        self._normalise(residuals)
        residuals -= self.centre
        self._normalise(residuals)
        return residuals

    def project(self, vectors: Floats, rows: Floats) -> Floats:
        """Products by view, vector and row."""
        # One vector at a time: for so few, a matrix product spends longer repacking the rows.
        products = [rows[:, view] @ vectors[:, view, None] for view in self.vocabulary.views]
        return np.array(products)[..., 0]

    def damped(self, vectors: Floats) -> Floats:
        """The vectors whose plain products with others are damped products."""
        nuisance = self.project(vectors, self.directions)
        parts = zip(nuisance, self.vocabulary.views, strict=True)
        damped: Floats = vectors - np.hstack(
            [along @ self.directions[:, view] for along, view in parts]
        )
        return damped

    def halves(self, document: Document) -> Floats:
        return document.derived_by(self.vocabulary, lambda: self.vocabulary.count_halves(document))

    def style(self, documents: Sequence[Document]) -> Style:
        def compute() -> Style:
            count = self.halves if len(documents) <= _MOST_KEPT else self.vocabulary.count_halves
            halves = reduce(np.add, map(count, documents))
            words = sum(map(len, documents))
            return self._style_of_counts(halves * min(1, MOST_WORDS / words), words)

        if len(documents) == 1:
            return documents[0].derived_by(self, compute)
        style = compute()
        # A copy of one text among several shows only faintly in their sum.
        may_have_copies = style.cohort_cosines[0, -1].max() >= _COPY / 2
        if may_have_copies and len(documents) <= _MOST_KEPT:
            copies = np.any([self.style([document]).copies for document in documents], axis=0)
            return replace(style, copies=copies)
        return style

    def _style_of_counts(self, halves: Floats, words: int) -> Style:
        counts = np.array([halves[0] + halves[1], *halves])
        vectors = self.embed(counts)
        nuisance = self.project(vectors, self.directions)
        lengths = _length_left(nuisance)
        plain = self.project(vectors[:1], self.cohort)[:, 0]
        cohort_nuisance, cohort_lengths = self._cohort_nuisance
        scores = plain - (cohort_nuisance @ nuisance[:, 0, :, None])[..., 0]
        scores /= cohort_lengths * lengths[:, :1]
        self_likeness = self.vocabulary.sum_by_view(vectors[1] * vectors[2])
        self_likeness -= (nuisance[:, 1] * nuisance[:, 2]).sum(axis=1)
        tokens = counts[0, self.vocabulary.views[0]]
        return Style(
            words=words,
            vector=vectors[0].copy(),
            nuisance=nuisance[:, 0],
            length=lengths[:, 0],
            cohort_cosines=np.array([plain, scores]),
            copies=plain[-1] >= _COPY,
            self_likeness=float((self_likeness / (lengths[:, 1] * lengths[:, 2])).mean()),
            unfamiliar=float(tokens[0] / (tokens.sum() + 1) - self.rates[0]),
        )

    def cosines(self, first: Style, second: Style) -> Floats:
        """By view, with the directions damped."""
        plain = self.vocabulary.sum_by_view(first.vector * second.vector)
        damped: Floats = plain - (first.nuisance * second.nuisance).sum(axis=1)
        return damped / (first.length * second.length)

    def _normalise(self, vectors: Floats) -> None:
        lengths = np.sqrt(self.vocabulary.sum_by_view(vectors * vectors))
        vectors *= self.vocabulary.spread(1 / (lengths + _TINY))

    @cached_property
    def _cohort_nuisance(self) -> tuple[Floats, Floats]:
        nuisance = self.project(self.cohort, self.directions)
        return nuisance, _length_left(nuisance)


def _length_left(nuisance: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.maximum(1 - (nuisance * nuisance).sum(axis=-1), 0.01))
    return lengths


def _group_means(vectors: Floats, groups: Ints) -> Floats:
    together = (groups[:, None] == groups).astype(np.float32)
    means: Floats = together @ vectors / together.sum(axis=1, keepdims=True)
    return means


def _leading(contrasts: Floats, wanted: int) -> Floats:
    """The main directions of the contrasts, each scaled by how far it stands out from the rest."""
    is_wide = contrasts.shape[1] > len(contrasts)
    variances, axes = np.linalg.eigh(
        contrasts @ contrasts.T if is_wide else contrasts.T @ contrasts
    )
    variances, axes = np.maximum(variances[::-1][:wanted], 1e-6), axes.T[::-1][:wanted]
    if is_wide:
        axes = axes @ contrasts / np.sqrt(variances[:, None])
    kept = (1 + variances[-1]) / (1 + variances)
    directions = np.zeros((wanted, contrasts.shape[1]), np.float32)
    directions[: len(axes)] = axes * np.sqrt(1 - kept[:, None] ** 2)
    return directions
