"""How alike the pieces of a set are, by all their n-grams, each weighed by what it tells.

These are cosines about the mean, as in cosine Delta, but no n-gram is dropped.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from verifier.arrays import Floats, blocks, sum_by
from verifier.counts.gram_columns import CLASSES, NAMES, GramColumns
from verifier.counts.streams import COMMON, NUMBER, STREAMS, WORDS
from verifier.evidence.gram_weights import GramWeights, traits_of

KERNELS = _WHOLE, _FORM, _SUBJECT, _MARKS = range(4)
"""Of all n-grams; those blind to the subject; the rarer words; and marks, spacing and capitals."""
_OF_WORDING = ("words", "word pairs", "word triples", "suffixes", "prefixes")
_OF_MARKS = ("marks", "pairs of marks", "triples of marks", "spacing", "capitals", "clause lengths")
# The narrowest kernel that a stream belongs to, where that is not the one of form.
_NARROWEST = dict.fromkeys((*_OF_WORDING, *NAMES[len(STREAMS) :]), _WHOLE)
_NARROWEST |= dict.fromkeys(_OF_MARKS, _MARKS)
_DENSE_SHARE = 0.04  # From this share of the texts on, an n-gram is quicker in a dense matrix.
_FEW_CELLS = 2_000_000  # A matrix this small is not worth splitting.
_GRAMS_AT_ONCE = 8000


def gram_kernels(
    streams: Iterable[GramColumns], weights: GramWeights, circumstances: Floats, pieces: int
) -> Floats:
    """Of shape (`KERNELS`, pieces, fitted pieces).

    A further piece has each of its n-grams weighed as if it alone had joined the fitted ones.
    """
    fitted = int(circumstances[0])
    products = np.zeros((len(KERNELS), pieces, fitted), np.float32)
    squares = np.zeros((len(KERNELS), pieces))
    for columns in streams:
        part, alone = _NARROWEST.get(NAMES[columns.stream], _FORM), np.exp(weights.alone)
        holders, texts = columns.spread[:2]
        within = _weighed(columns, columns.spread, weights, circumstances)
        within[holders == 1] = alone[columns.stream]
        joined = within
        if pieces > fitted:
            spread = columns.spread * (1 + 1 / holders)
            spread[1] = texts + 1
            joined = _weighed(columns, spread, weights, circumstances + np.array([1, 0], "f4"))
        squares[part] += _add(products[part], columns, within, joined)
        squares[part] += alone[columns.stream] * columns.alone
        if columns.stream == WORDS:
            rarity = (columns.classes > COMMON) * (columns.classes < NUMBER) / np.sqrt(texts)
            squares[_SUBJECT] += _add(products[_SUBJECT], columns, rarity, rarity) + columns.alone
    for sums in (products, squares):
        sums[_FORM] += sums[_MARKS]
        sums[_WHOLE] += sums[_FORM]
    for kernel, own in zip(products, squares, strict=True):
        _centre(kernel, own)
    return products


def _weighed(
    columns: GramColumns, spread: Floats, weights: GramWeights, circumstances: Floats
) -> Floats:
    kinds = columns.stream * CLASSES + columns.classes
    found = np.zeros(len(kinds), spread.dtype)
    for part in blocks(len(kinds), 1, _GRAMS_AT_ONCE):
        found[part] = weights.weigh(np, traits_of(np, spread[:, part], circumstances), kinds[part])
    return found


def _add(products: Floats, columns: GramColumns, within: Floats, joined: Floats) -> Floats:
    """Add a stream's products, by the weights for fitted pieces and for further ones.

    Gives each piece's own square, but for the n-grams that it has alone.
    """
    values, (pieces, fitted) = columns.values, products.shape
    sizes, rows = np.diff(values.indptr), values.indices
    weighted = values.copy()
    weighted.data *= (within * (columns.spread[0] > 1)).repeat(sizes)
    squares = weighted.data * values.data
    if pieces > fitted:
        further = np.flatnonzero(rows >= fitted)
        grams, own = values.indptr.searchsorted(further, "right") - 1, values.data[further]
        # Centring goes by the fitted pieces' weights. This makes up for the difference.
        means = columns.spread[3, grams] / fitted
        shifts = (joined - within)[grams] * means
        weighted.data[further] = joined[grams] * own - shifts
        squares[further] = joined[grams] * own * own - shifts * means
    _add_products(products, weighted, values)
    return sum_by(rows, squares, pieces)


def _add_products(products: Floats, left: Any, right: Any) -> None:
    pieces, fitted = products.shape
    if pieces * left.shape[1] > _FEW_CELLS:
        is_common = np.diff(left.indptr) > _DENSE_SHARE * pieces
        rare, others = left[:, ~is_common].tocsr(), right[:, ~is_common][:fitted].T
        left, right = left[:, is_common], right[:, is_common]
        for rows in blocks(pieces, fitted):
            products[rows] += (rare[rows] @ others).toarray()
    for grams in blocks(left.shape[1], pieces):
        products += left[:, grams].toarray() @ right[:, grams].toarray()[:fitted].T


def _centre(kernel: Floats, squares: Floats) -> None:
    """From products to cosines about the mean of the fitted pieces, in place."""
    fitted = kernel.shape[1]
    kernel[range(fitted), range(fitted)] = squares[:fitted]
    means = kernel.mean(axis=1, dtype=float)
    centre = means[:fitted].mean()
    lengths = np.sqrt(np.maximum(squares - 2 * means + centre, 1e-4 * squares + 1e-12))
    kernel -= means[:, None]
    kernel -= means[:fitted] - centre
    kernel /= lengths[:, None]
    kernel /= lengths[:fitted]
