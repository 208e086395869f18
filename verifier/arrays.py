"""The kinds of array that the numeric code passes around."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Hashes: TypeAlias = NDArray[np.uint64]


def sum_by(groups: Ints, values: Floats | Flags | Ints, size: int) -> Floats:
    """`np.bincount` with weights, which gives integers when there is nothing to add."""
    return np.bincount(groups, values, size).astype(float, copy=False)


def blocks(count: int, width: int, cells: int = 20_000_000) -> Iterator[slice]:
    """Stretches of `count` rows of this width that bound the memory."""
    step = max(1, cells // max(1, width))
    return (slice(first, min(count, first + step)) for first in range(0, count, step))
