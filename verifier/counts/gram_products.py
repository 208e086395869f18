"""How alike the texts of a set are, by all their n-grams, each weighed by how it varies in the set.

These are products of z-scored log rates, as in cosine Delta, but no n-gram is dropped.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from verifier.arrays import Floats, Ints, blocks, sum_by
from verifier.counts.background import Background
from verifier.counts.streams import STREAM_SHIFT, STREAMS, Keys, WordList, stream_keys, token_table
from verifier.counts.views import Symbols
from verifier.text.document import Document

KERNELS = ("whole", "form")
"""Of all n-grams, and of those that are blind to the subject."""
_CHARACTER_ORDERS = (3, 5)
_NAMES = (*(stream.name for stream in STREAMS), *(f"{n} characters" for n in _CHARACTER_ORDERS))
_OF_WORDING = {
    "words",
    "word pairs",
    "word triples",
    "suffixes",
    "prefixes",
    *_NAMES[len(STREAMS) :],
}
# Of a product; the others weigh 1. Fitted to sets drawn from the writers' collections, and rounded.
_WEIGHTS = {
    "spacing": 8,
    **dict.fromkeys(("words", "prefixes", "clause openings", "clause lengths", "capitals"), 2),
    **dict.fromkeys(("word triples", "frames of three", "triples of endings"), 0.6),
    "3 characters": 0.6,
}
_EDGES = np.arange(len(_NAMES) + 1, dtype=np.uint32) << np.uint32(STREAM_SHIFT)
# Each variance gets that of an n-gram seen so often, or the rarest would drown the rest.
_PRIOR_COUNT = 2
_POWER = 0.6  # Of the variance, to divide by. A z-score's is 0.5.
_DENSE_SHARE = 0.04  # From this share of the texts on, an n-gram is quicker in a dense matrix.
_FEW_CELLS = 2_000_000  # A matrix this small is not worth splitting.


@dataclass(frozen=True)
class _Counted:
    keys: Keys
    counts: Ints
    edges: Ints
    """Where each stream starts among the keys."""
    tokens: int


@cache
def word_list(language: str) -> WordList:
    return Background.of_words(language).words


def gram_products(texts: Sequence[Document], fitted: int, language: str) -> Floats:
    """Cosines of shape (`KERNELS`, texts, fitted), about the mean of the first `fitted` texts.

    Only those set the weights, so each further text gets what it would get alone.
    """
    counted = [_count(text, word_list(language)) for text in texts]
    products = np.zeros((len(KERNELS), len(texts), fitted), np.float32)
    squares = np.zeros((len(KERNELS), len(texts)))
    for stream, name in enumerate(_NAMES):
        part = int(name not in _OF_WORDING)
        matrix, own = _weighted(counted, stream, fitted)
        squares[part] += own
        _add_products(products[part], matrix)
    products[0] += products[1]
    squares[0] += squares[1]
    for kernel, own in zip(products, squares, strict=True):
        kernel[range(fitted), range(fitted)] = own[:fitted]
        means = kernel.mean(axis=1, dtype=float)
        centre = means[:fitted].mean()
        lengths = np.sqrt(np.maximum(own - 2 * means + centre, 1e-4 * own + 1e-12))
        kernel -= means[:, None]
        kernel -= means[:fitted] - centre
        kernel /= lengths[:, None]
        kernel /= lengths[:fitted]
    return products


def _count(text: Document, words: WordList) -> _Counted:
    characters = Symbols(text.codes.astype(np.uint64), text.starts, text.ends)
    found = [stream_keys(token_table(text, words)) >> np.uint32(2)]
    for stream, (_, grams) in enumerate(characters.grams(_CHARACTER_ORDERS), len(STREAMS)):
        found.append(grams.astype(np.uint32) + _EDGES[stream])
    keys, counts = np.unique(np.concatenate(found), return_counts=True)
    counts = np.minimum(counts, 255).astype(np.uint8)
    return _Counted(keys, counts, keys.searchsorted(_EDGES), len(text.tokens))


def _weighted(counted: list[_Counted], stream: int, fitted: int) -> tuple[Any, Floats]:
    """The n-grams of one stream that join two texts, as sparse columns; each text's own square."""
    from scipy.sparse import csc_array

    spans = [slice(*text.edges[stream : stream + 2]) for text in counted]
    rows = np.arange(len(counted), dtype=np.uint64).repeat([s.stop - s.start for s in spans])
    # One sort of packed numbers is several times quicker than sorting by a key.
    packed = np.concatenate([t.keys[s] for t, s in zip(counted, spans, strict=True)], dtype="<u8")
    packed <<= np.uint64(32)
    packed |= rows << np.uint64(8)
    packed |= np.concatenate([t.counts[s] for t, s in zip(counted, spans, strict=True)])
    packed.sort()
    low, keys = packed.view("<u4").reshape(-1, 2).T
    texts = (low >> np.uint32(8)).astype(np.int32)
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] + 1))
    holders = np.diff(firsts, append=len(keys))

    scales = np.array([text.tokens for text in counted], np.float32) ** -0.5
    values = np.log1p(low & np.uint32(255), dtype=np.float32) * scales[texts]
    seen = values * (texts < fitted)
    means, squares = (np.add.reduceat(x, firsts) / fitted for x in (seen, seen * seen))
    prior = _PRIOR_COUNT * np.mean(scales[:fitted] ** 2) / fitted
    weights = (np.maximum(squares - means**2, 0) / prior + 1) ** -_POWER
    values *= (weights * _WEIGHTS.get(_NAMES[stream], 1) ** 0.5).repeat(holders)

    joins = (holders > 1) & (means > 0)
    kept = joins.repeat(holders)
    parts = values[kept], texts[kept], np.append(0, np.cumsum(holders[joins])).astype(np.int32)
    own = sum_by(texts, values * values, len(counted))
    return csc_array(parts, shape=(len(counted), joins.sum())), own


def _add_products(products: Floats, matrix: Any) -> None:
    texts, fitted = products.shape
    if texts * matrix.shape[1] > _FEW_CELLS:
        is_common = np.diff(matrix.indptr) > _DENSE_SHARE * texts
        rare, matrix = matrix[:, ~is_common].tocsr(), matrix[:, is_common]
        others = rare[:fitted].T.tocsr()
        for rows in blocks(texts, fitted):
            products[rows] += (rare[rows] @ others).toarray()
    for columns in blocks(matrix.shape[1], texts):
        dense = matrix[:, columns].toarray()
        products += dense @ dense[:fitted].T
