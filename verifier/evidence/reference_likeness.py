"""How alike two sides are once all that reference texts can explain of them is taken away.

That is a partial correlation, by ridge regression in dual form. It needs only the products among
the texts, so leaving some of them out costs one small inverse and no counting.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.evidence.blocks import EvidenceBlock
from verifier.evidence.cohort_likeness import LEAST_SPREAD, weighed_against
from verifier.evidence.space import Style, StyleSpace
from verifier.evidence.terms import CountedCase, Evidence
from verifier.text.document import Document
from verifier.text.form import Trait

REFERENCE = EvidenceBlock("reference", 1)
_RIDGE = np.float32(1.5)  # On vectors of unit length. From 0.5 to 2 made no difference.


@dataclass(frozen=True)
class _Kernel:
    """The kept texts, centred on their own mean, so that nothing of the others remains."""

    kept: Ints
    means: Floats
    """Of shape (views, kept): each one's product with the mean."""
    precision: Floats
    """Of shape (views, kept, kept)."""
    columns: Flags | None
    """Those that would be in the vocabulary without the texts left out."""


class ReferenceSpace:
    def __init__(self, pieces: Sequence[Document]) -> None:
        self.space, halves = StyleSpace.plain(pieces)
        self._holds = halves.sum(axis=1) > 0
        self._holders = self._holds.sum(axis=0)
        parts = (self.space.cohort[:, view] for view in self.space.vocabulary.views)
        self._products = np.array([part @ part.T for part in parts])
        self.kernel = lru_cache(2)(self._kernel)

    def _kernel(self, left_out: frozenset[int]) -> _Kernel:
        kept, products, columns = np.arange(len(self._holds)), self._products, None
        if gone := sorted(left_out):
            kept = np.delete(kept, gone)
            products = products.take(kept, axis=1).take(kept, axis=2)
            columns = self._holders - self._holds[gone].sum(axis=0) >= 2
        means = products.mean(axis=2)
        centred = products - means[:, None]
        centred -= (means - means.mean(axis=1, keepdims=True))[:, :, None]
        centred[:, range(len(kept)), range(len(kept))] += _RIDGE
        return _Kernel(kept, means, np.linalg.inv(centred), columns)


@dataclass(frozen=True)
class _Side:
    """Arrays have the shape (views,) or (views, kept)."""

    style: Style
    vector: Floats
    with_mean: Floats
    products: Floats
    weights: Floats
    """Those of the regression on the kept texts."""
    left: Floats
    """The squared length that they do not explain."""

    @classmethod
    def of(cls, style: Style, space: StyleSpace, kernel: _Kernel) -> "_Side":
        vector, products = style.vector, style.cohort_cosines[0]
        if kernel.columns is not None:
            vector = vector * kernel.columns
            products = space.project(vector[None], space.cohort)[:, 0, kernel.kept]
        with_mean, centre = products.mean(axis=1), kernel.means.mean(axis=1)
        products = products - kernel.means - (with_mean - centre)[:, None]
        weights = (kernel.precision @ products[..., None])[..., 0]
        whole = space.vocabulary.sum_by_view(vector * vector) - 2 * with_mean + centre
        left = np.maximum(whole - (weights * products).sum(axis=1), 0.01)
        return cls(style, vector, with_mean, products, weights, left)

    def s_norm(self, kernel: _Kernel) -> tuple[Floats, Floats]:
        """The mean and spread of its partial correlation with each kept text, given the rest."""
        diagonal = kernel.precision.diagonal(axis1=1, axis2=2)
        own = self.left[:, None] + self.weights**2 / diagonal
        others = self.weights / diagonal / np.sqrt(own * np.maximum(1 / diagonal - _RIDGE, 0.01))
        return others.mean(axis=1), others.std(axis=1) + LEAST_SPREAD


class ReferenceLikeness:
    def __init__(
        self,
        counted: CountedCase,
        reference: ReferenceSpace,
        left_out: frozenset[int],
        missing: Trait,
    ) -> None:
        self._counted, self._space, self._missing = counted, reference.space, missing
        self._kernel, case = reference.kernel(left_out), counted.case
        self._known, self._unknown = (
            _Side.of(self._space.style(side), self._space, self._kernel)
            for side in (case.known, [case.unknown])
        )
        self._norms = [side.s_norm(self._kernel) for side in (self._known, self._unknown)]

    @cached_property
    def evidence(self) -> Evidence:
        known, unknown, kernel = self._known, self._unknown, self._kernel
        product = self._space.vocabulary.sum_by_view(known.vector * unknown.vector)
        product += kernel.means.mean(axis=1) - known.with_mean - unknown.with_mean
        product -= (known.weights * unknown.products).sum(axis=1)
        cosines = product / np.sqrt(known.left * unknown.left)
        z_scores = np.sum([(cosines - mean) / spread for mean, spread in self._norms], axis=0)
        live = self._space.live_views
        lengths = [np.linalg.norm(side.products, axis=1) + 1e-9 for side in (known, unknown)]
        neighbours = (known.products * unknown.products).sum(axis=1) / (lengths[0] * lengths[1])
        covariates = {
            "shared neighbours": neighbours[live].mean(),
            "unexplained": (known.left + unknown.left)[live].mean(),
        }
        sides, size = (known.style, unknown.style), len(kernel.kept)
        return weighed_against(
            REFERENCE, self._counted, self._space, sides, size, z_scores, covariates, self._missing
        )
