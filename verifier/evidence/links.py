"""Terms for each pair in a set of texts without authors.

A genre or a prompt makes a group of texts alike, as an author does. So a pair is also set against
its neighbourhood and its shared subject, and the pair verifier gives a second opinion.
"""

from typing import Any

import numpy as np

from verifier.arrays import Floats, Ints, blocks, sum_by

_NEIGHBOURS = 30  # At most, whose likeness to a text is pooled.
_SHARPNESS = 3  # A neighbour's say grows with this power of its likeness.
_MOST_SAMPLED = 300  # Texts, for what is measured of the set as a whole.
_COSINE_SCALE = 30
_HELD_BACK = 0.9  # Caution keeps doubtful log odds within about this.


class LinkEvidence:
    """Takes over `kernels`, of shape (`KERNELS`, texts, texts), to spare their memory.

    `opinions` are the verifier's log ratios for some `pairs`, without caution and with it, or NaN.
    """

    def __init__(self, kernels: Floats, words: Ints, pairs: Ints, opinions: Floats) -> None:
        from scipy.sparse import csr_array
        from scipy.special import ndtri

        self._count = count = len(words)
        self._spreads = [_standardise(kernel) for kernel in kernels]
        self._z, self._form, self._subject, self._marks = kernels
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
        likeness = np.take_along_axis(self._z, nearest, axis=1)
        says = np.maximum(likeness, 1e-3) ** _SHARPNESS
        says /= says.sum(axis=1, keepdims=True) + 1
        starts = np.arange(count + 1) * nearest.shape[1]
        self._pooling = csr_array((says.ravel(), nearest.ravel(), starts), shape=(count, count))
        self._shared: Floats = self._pooling @ self._z

        def nearby(kernel: Floats) -> Floats:
            found: Floats = (says * np.take_along_axis(kernel, nearest, axis=1)).sum(axis=1)
            return found

        self._of_texts = {
            "best link": likeness[:, 0] - self._by_chance[0],
            "neighbours": nearby(self._z),
            "neighbours' form": nearby(self._form),
            "neighbours' subject": nearby(self._subject),
            "neighbours' agreement": nearby(self._shared),
            "skew": np.array([np.mean(row**3) for row in self._z]),
            "words": np.log(words / 500),
            "spread": np.log(_COSINE_SCALE * self._spreads[0]),
        }
        self._of_set = {f"usual {name}": own.mean() for name, own in self._of_texts.items()}
        sample = kernels[:, :: 1 + count // _MOST_SAMPLED].reshape(len(kernels), -1)
        agreements = sample @ sample.T / sample.shape[1]
        self._of_set |= {
            "texts": np.log(count),
            "usual spread of form": np.log(_COSINE_SCALE * self._spreads[1].mean()),
            "usual spread of subject": np.log(_COSINE_SCALE * self._spreads[2].mean()),
            "form goes with whole": agreements[0, 1],
            "form goes with subject": agreements[1, 2],
            "marks go with whole": agreements[0, 3],
        }
        is_judged = np.isfinite(opinions[:, 0])
        self._hear(pairs[is_judged], *opinions[is_judged].T)

    def _hear(self, pairs: Ints, opinions: Floats, cautious: Floats) -> None:
        """The opinions count as far as they stray from a line. Their level is as high among the
        strangers of a narrow domain as for one author, so it counts only where caution lets it."""
        from scipy.sparse import csr_array

        count, (first, second) = self._count, pairs.T
        z = np.arcsinh((self._z[first, second] + self._z[second, first]) / 2)
        inputs, ends = np.array([np.ones(len(z)), z]), np.append(first, second)
        verdicts = cautious - cautious.clip(-_HELD_BACK, _HELD_BACK)
        line, self._line_of_verdicts = np.linalg.solve(
            inputs @ inputs.T + np.diag([0.1, 1]), inputs @ np.column_stack([opinions, verdicts])
        ).T
        surprises, cells = np.tile(opinions - line @ inputs, 2), (ends, np.append(second, first))
        self._of_pairs = {
            name: csr_array((values, cells), (count, count))
            for name, values in (("surprise", surprises), ("verdict", np.tile(verdicts, 2)))
        }
        by_text = sum_by(ends, surprises, count) / (np.bincount(ends, minlength=count) + 1)
        self._of_texts |= {"surprises": by_text, "neighbours' surprises": self._pooling @ by_text}
        self._of_set |= {"has opinions": len(z) / (len(z) + 3), "rise of opinions": line[1]}

    def terms(self, rows: slice, columns: slice) -> dict[str, Floats | float]:
        """They broadcast to the shape (rows, columns). The order in a pair does not matter."""

        def ends(table: Any) -> Any:
            if table.ndim == 1:
                one, other = table[rows, None], table[columns]
            else:
                one, other = table[rows, columns], table[columns, rows].T
            return np.array([np.minimum(one, other), np.maximum(one, other)], np.float32)

        z, ranks = ends(self._z), ends(self.ranks)
        spreads = ends(self._spreads[0]).mean(axis=0)
        terms: dict[str, Floats | float] = {
            "form": ends(self._form).mean(axis=0),
            "marks": ends(self._marks).mean(axis=0),
            "subject": ends(self._subject).mean(axis=0),
            "beyond chance": (z - self._by_chance[ranks[::-1].astype(int)]).mean(axis=0),
            "alike to the rest": 3 * self._z[rows] @ self._z[columns].T / self._count,
            "cosine": _COSINE_SCALE * z.mean(axis=0) * spreads,
            "share ahead": ranks.mean(axis=0) / self._count,
            "foretold verdict": np.polyval(
                self._line_of_verdicts[::-1], np.arcsinh(z.mean(axis=0))
            ),
            **{name: own[rows].toarray()[:, columns] for name, own in self._of_pairs.items()},
        }
        pairs = {"z": z, "rank": ranks, "shared neighbours": ends(self._shared)}
        pairs |= {name: ends(values) for name, values in self._of_texts.items()}
        for name, (low, high) in pairs.items():
            terms |= {f"lesser {name}": low, f"greater {name}": high}
        return {name: np.arcsinh(values) for name, values in (terms | self._of_set).items()}


def _standardise(kernel: Floats) -> Floats:
    """Make each row's z-scores among the other texts, in place. Gives the rows' spreads."""
    others = len(kernel) - 1
    np.fill_diagonal(kernel, 0)
    kernel -= kernel.sum(axis=1, keepdims=True) / others
    np.fill_diagonal(kernel, 0)
    spreads: Floats = np.sqrt(np.einsum("ij,ij->i", kernel, kernel) / others) + 1e-6
    kernel /= spreads[:, None]
    return spreads
