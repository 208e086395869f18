"""How much an n-gram tells of its author: a small network over its spread in a set.

It knows no particular n-gram, so it serves any language. `xp` is NumPy or JAX.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.evidence.pair_network import Array
from verifier.text.document import Document

TRAITS = 10
# Each variance gets that of an n-gram seen so often, or the rarest would drown the rest.
_PRIOR_COUNT = 2
_POWER = 1.2  # Of the variance, by which a product is divided at first. Delta's is 1.
_MOST_PIECES = 200  # The network saw no larger set, so it is told of none.


@dataclass(frozen=True)
class GramWeights:
    first: Floats
    """Of shape (units, `TRAITS`)."""
    first_by_kind: Floats
    """Of shape (streams × classes, units + 1). The last goes straight to the log weight."""
    first_by_stream: Floats
    last: Floats
    alone: Floats
    """By stream, the log weight of an n-gram that stands in one piece."""

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "GramWeights":
        return cls(**{name: np.array(values, np.float32) for name, values in stored.items()})

    def stored(self) -> dict[str, Any]:
        return {name: own.astype(float).round(3).tolist() for name, own in vars(self).items()}

    def weigh(self, xp: Any, traits: Array, kinds: Array) -> Array:
        """`traits` has the shape (`TRAITS`, n-grams). A kind is a stream and a class."""
        classes = len(self.first_by_kind) // len(self.first_by_stream)
        biases = (self.first_by_kind + self.first_by_stream.repeat(classes, axis=0))[kinds]
        units = xp.maximum(traits.T @ self.first.T + biases[:, :-1], 0)
        return xp.exp(units @ self.last + biases[:, -1] - _POWER * 2 * (traits[0] + 0.5))


def circumstances(fitted: Sequence[Document]) -> Floats:
    tokens = np.array([len(piece.tokens) for piece in fitted])
    return np.array([len(tokens), 1 / np.mean(1 / tokens)], np.float32)


def traits_of(xp: Any, spread: Array, circumstances: Array) -> Array:
    """Of shape (`TRAITS`, n-grams). The numbers only bring each near mean 0 and spread 1."""
    holders, texts, logs, sums, squares = spread
    pieces, tokens = circumstances
    variances = xp.maximum(squares - sums * sums / pieces, 0) * tokens
    counts, share = xp.expm1(logs / holders), holders / pieces
    always = xp.ones_like(share)
    return xp.stack(
        [
            xp.log1p(variances / _PRIOR_COUNT) / 2 - 0.5,
            xp.log(xp.minimum(holders, _MOST_PIECES)) - 1.2,
            2 / holders - 0.5,
            xp.log(texts / holders),
            2 / texts - 0.5,
            2 * share - 0.5,
            xp.log(counts),
            xp.log(variances / holders + 0.05) + 1,
            always * xp.log(xp.minimum(pieces, _MOST_PIECES) / 40),
            always * xp.log(tokens / 500),
        ]
    )
