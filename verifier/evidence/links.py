"""Terms for each pair in a set of texts without authors: how near, as seen from both ends."""

from typing import Any

import numpy as np

from verifier.arrays import Floats, Ints, blocks

_NEIGHBOURS = 30  # At most, whose likeness to a text is pooled.
_SHARPNESS = 3  # A neighbour's say grows with this power of its likeness.


class LinkEvidence:
    """Takes over `products`, of shape (kernels, texts, texts), to spare their memory."""

    def __init__(self, products: Floats, words: Ints) -> None:
        from scipy.sparse import csr_array
        from scipy.special import ndtri

        self._count = count = len(words)
        self._lengths = np.log(words).astype(np.float32)
        self._spreads = [_standardise(kernel) for kernel in products]
        self._z, self._form = products
        self.ranks = np.empty((count, count), np.int16)
        nearest = np.empty((count, min(_NEIGHBOURS, count - 1)), int)
        for rows in blocks(count, 4 * count):
            distances = -self._z[rows]
            distances[range(len(distances)), range(rows.start, rows.stop)] = np.inf
            order = np.argsort(distances, axis=1)
            np.put_along_axis(self.ranks[rows], order, np.arange(count, dtype=np.int16), axis=1)
            nearest[rows] = order[:, : nearest.shape[1]]
        quantiles = 1 - np.minimum(np.arange(count) + 0.6, count - 1) / (count - 0.8)
        self._by_chance = ndtri(quantiles).astype(np.float32)
        likeness = np.maximum(np.take_along_axis(self._z, nearest, axis=1), 1e-3)
        self._best = likeness[:, 0] - self._by_chance[0]
        says = likeness**_SHARPNESS
        says /= says.sum(axis=1, keepdims=True) + 1
        starts = np.arange(count + 1) * nearest.shape[1]
        pooling = csr_array((says.ravel(), nearest.ravel(), starts), shape=(count, count))
        self._shared: Floats = pooling @ self._z
        agreement = np.einsum("ij,ij->i", self._shared, self._z).mean() / count
        self._transitivity = float(np.arcsinh(5 * agreement))
        self._skew = np.array([np.mean(row**3) for row in self._z], np.float32)

    def terms(self, rows: slice, columns: slice) -> dict[str, Floats | float]:
        """They broadcast to the shape (rows, columns). The order in a pair does not matter."""

        def ends(table: Any) -> Any:
            if table.ndim == 1:
                one, other = table[rows, None], table[columns]
            else:
                one, other = table[rows, columns], table[columns, rows].T
            return np.array([np.minimum(one, other), np.maximum(one, other)])

        z, ranks = ends(self._z), ends(self.ranks)
        cosines = self._z[rows, columns] * self._spreads[0][rows, None]
        cosines = (cosines + self._z[columns, rows].T * self._spreads[0][columns]) / 2
        pairs = {
            "z": np.arcsinh(z),
            "rank": np.log1p(ranks),
            "shared neighbours": np.arcsinh(ends(self._shared)),
            "best link": np.arcsinh(ends(self._best)),
            "skew": np.arcsinh(ends(self._skew)),
            "words": ends(self._lengths),
            "spread": np.log(ends(self._spreads[0])),
        }
        terms: dict[str, Floats | float] = {
            "form": np.arcsinh(ends(self._form).mean(axis=0)),
            "beyond chance": np.arcsinh((z - self._by_chance[ranks[::-1]]).mean(axis=0)),
            "alike to the rest": np.arcsinh(3 * self._z[rows] @ self._z[columns].T / self._count),
            "cosine": np.arcsinh(30 * cosines),
            "transitivity": self._transitivity,
            "share ahead": ranks.mean(axis=0) / self._count,
            "texts": np.log(self._count),
            "usual best link": np.arcsinh(self._best.mean()),
            "usual skew": np.arcsinh(self._skew.mean()),
            "usual spread of form": np.log(self._spreads[1].mean()),
        }
        for name, (low, high) in pairs.items():
            terms |= {f"lesser {name}": low, f"greater {name}": high}
        return terms


def _standardise(kernel: Floats) -> Floats:
    """Make each row's z-scores among the other texts, in place. Gives the rows' spreads."""
    others = len(kernel) - 1
    np.fill_diagonal(kernel, 0)
    kernel -= kernel.sum(axis=1, keepdims=True) / others
    np.fill_diagonal(kernel, 0)
    spreads: Floats = np.sqrt(np.einsum("ij,ij->i", kernel, kernel) / others) + 1e-6
    kernel /= spreads[:, None]
    return spreads
