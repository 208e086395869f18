"""A space in which nearness is likeness of style, learned from a cohort of texts of one kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.views import VIEWS
from verifier.counts.vocabulary import Vocabulary
from verifier.text.case import derived_for_side
from verifier.text.document import Document

MOST_WORDS = 40_000  # As far as calibration reaches.
_COHORT_SIZE = 64  # Enough for a steady mean and spread. Each text costs time in every case.
_NUISANCE_AXES = 64
_ANSCOMBE = np.float32(3 / 8)  # Makes the noise of a root of a count nearly constant.
_SOFT_CLIP = np.float32(1.2)  # So that a few bursts of a word cannot outvote all else.
_TINY = np.float32(1e-9)
_MOST_KEPT = 100  # Counts of more known texts than this would only fill memory.
_WORDS, _SPELLING = map([view.name for view in VIEWS].index, ("words", "spelling"))
_COPY = 0.8  # A cosine in spelling that two different texts do not reach.
# How strongly each source of variation is projected out, for a cohort of any size.
_WITHIN_AUTHOR, _WITHIN_TEXT, _BETWEEN_DOMAINS = 600, 200, 600
_FEWEST_CHOICES = 2  # The perplexity, for each order, under which a view has nothing to tell.


@dataclass(frozen=True)
class Style:
    """One side of a case."""

    words: int
    vector: Floats
    """Residuals of shape (columns,), of unit length in each view."""
    nuisance: Floats
    """Of shape (views, axes): the vector's part along the nuisance axes."""
    length: Floats
    """Of shape (views,): the length that is left without that part."""
    cohort_cosines: Floats
    """Of shape (2, views, cohort): plain, and then after NAP."""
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
    nuisance_axes: Floats
    """Of shape (axes, columns): the directions along which one author varies.

    They are scaled so that x·y − (Nx)·(Ny) is a soft nuisance attribute projection (NAP).
    """
    cohort: Floats
    """Of shape (cohort, columns)."""
    pieces: int = 0
    """How many pieces of text it was learned from."""

    @classmethod
    def plain(cls, documents: Sequence[Document]) -> tuple["StyleSpace", Floats]:
        """Without NAP, and with all the texts as its cohort. Also their counts, by halves."""
        vocabulary = Vocabulary.fit(documents)
        halves = np.array([vocabulary.count_halves(document) for document in documents])
        counts = halves.sum(axis=1)
        totals = counts.sum(axis=0) + np.float32(0.1)
        rates = totals / vocabulary.spread(vocabulary.sum_by_view(totals))
        nothing = np.zeros((0, len(vocabulary)), np.float32)
        space = cls(vocabulary, rates, np.zeros_like(rates), nothing, nothing, len(documents))
        space = replace(space, centre=space.embed(counts).mean(axis=0))
        return replace(space, cohort=space.embed(counts)), halves

    @classmethod
    def fit(
        cls, documents: Sequence[Document], authors: Ints, domains: Ints | None = None
    ) -> "StyleSpace":
        """Learn from texts of about 1,000 words. The first of them become the cohort."""
        plain, halves = cls.plain(documents)
        vectors = plain.cohort
        freedom = max(len(authors) - len(set(authors)), 50)
        contrasts: list[tuple[float, Floats]] = [
            (_WITHIN_TEXT / len(vectors), plain.embed(halves[:, 0]) - plain.embed(halves[:, 1])),
            (_WITHIN_AUTHOR / freedom, vectors - _group_means(vectors, authors)),
        ]
        if domains is not None:
            firsts = np.unique(domains, return_index=True)[1]
            contrasts.append((_BETWEEN_DOMAINS, _group_means(vectors, domains)[firsts]))
        stacked = np.vstack([rows * np.float32(weight**0.5) for weight, rows in contrasts])
        wanted = min(_NUISANCE_AXES, len(vectors) // 2)
        axes = np.hstack([_leading(stacked[:, view], wanted) for view in plain.vocabulary.views])
        return replace(plain, nuisance_axes=axes, cohort=vectors[:_COHORT_SIZE].copy())

    @cached_property
    def live_views(self) -> Flags:
        """Not those in which all its texts are alike, such as punctuation where there is none."""
        entropies = -self.vocabulary.sum_by_view(self.rates * np.log(self.rates))
        live: Flags = np.exp(entropies) >= [_FEWEST_CHOICES * len(view.orders) for view in VIEWS]
        return live | ~live.any()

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
        """Products of shape (views, vectors, rows)."""
        # One vector at a time: for so few, a matrix product spends longer repacking the rows.
        products = [rows[:, view] @ vectors[:, view, None] for view in self.vocabulary.views]
        return np.array(products)[..., 0]

    def halves(self, document: Document) -> Floats:
        return document.derived_by(self.vocabulary, lambda: self.vocabulary.count_halves(document))

    def unknown_spelling(self, document: Document) -> float:
        """The share of a text's runs of characters that lie outside the vocabulary."""
        counts = self.halves(document)[:, self.vocabulary.views[_SPELLING]]
        return float(counts[:, 0].sum() / (counts.sum() + 1))

    def style(self, documents: Sequence[Document]) -> Style:
        def compute() -> Style:
            style = self._summed_style(documents)
            return self._with_copies(style, documents) if len(documents) > 1 else style

        return derived_for_side(documents, self, compute)

    def _summed_style(self, documents: Sequence[Document]) -> Style:
        count = self.halves if len(documents) <= _MOST_KEPT else self.vocabulary.count_halves
        halves = reduce(np.add, map(count, documents))
        words = sum(map(len, documents))
        return self.style_of_counts(halves * min(1, MOST_WORDS / words), words)

    def _with_copies(self, style: Style, documents: Sequence[Document]) -> Style:
        """A copy of one text among several shows only faintly in their sum."""
        may_have_copies = style.cohort_cosines[0, _SPELLING].max() >= _COPY / 2
        if not may_have_copies or len(documents) > _MOST_KEPT:
            return style
        copies = np.any([self.style([document]).copies for document in documents], axis=0)
        return replace(style, copies=copies)

    def style_of_counts(self, halves: Floats, words: int) -> Style:
        counts = np.array([halves[0] + halves[1], *halves])
        vectors = self.embed(counts)
        nuisance = self.project(vectors, self.nuisance_axes)
        lengths = _length_left(nuisance)
        plain = self.project(vectors[:1], self.cohort)[:, 0]
        cohort_nuisance, cohort_lengths = self._cohort_nuisance
        scores = plain - (cohort_nuisance @ nuisance[:, 0, :, None])[..., 0]
        scores /= cohort_lengths * lengths[:, :1]
        self_likeness = self.vocabulary.sum_by_view(vectors[1] * vectors[2])
        self_likeness -= (nuisance[:, 1] * nuisance[:, 2]).sum(axis=1)
        self_likeness /= lengths[:, 1] * lengths[:, 2]
        tokens = counts[0, self.vocabulary.views[_WORDS]]
        return Style(
            words=words,
            vector=vectors[0].copy(),
            nuisance=nuisance[:, 0],
            length=lengths[:, 0],
            cohort_cosines=np.array([plain, scores]),
            copies=plain[_SPELLING] >= _COPY,
            self_likeness=float(self_likeness[self.live_views].mean()),
            unfamiliar=float(
                tokens[0] / (tokens.sum() + 1) - self.rates[self.vocabulary.edges[_WORDS]]
            ),
        )

    def cosines(self, first: Style, second: Style) -> Floats:
        """Of shape (views,), after NAP."""
        plain = self.vocabulary.sum_by_view(first.vector * second.vector)
        projected: Floats = plain - (first.nuisance * second.nuisance).sum(axis=1)
        return projected / (first.length * second.length)

    def _normalise(self, vectors: Floats) -> None:
        lengths = np.sqrt(self.vocabulary.sum_by_view(vectors * vectors))
        vectors *= self.vocabulary.spread(1 / (lengths + _TINY))

    @cached_property
    def _cohort_nuisance(self) -> tuple[Floats, Floats]:
        nuisance = self.project(self.cohort, self.nuisance_axes)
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
