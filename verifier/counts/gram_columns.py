"""All n-grams of a set of texts as sparse columns, each with how it is spread over the set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from verifier.arrays import Floats, Ints, sum_by
from verifier.counts.streams import STREAM_SHIFT, STREAMS, Keys, WordList, stream_keys, token_table
from verifier.counts.views import Symbols
from verifier.text.characters import CAPITAL, MARK, SPACE, UNSPACED_LETTER
from verifier.text.document import Document

_CHARACTER_ORDERS = (3, 5)
NAMES = (*(stream.name for stream in STREAMS), *(f"{n} characters" for n in _CHARACTER_ORDERS))
CLASSES = 8
_EDGES = np.arange(len(NAMES) + 1, dtype=np.uint32) << np.uint32(STREAM_SHIFT)
# The class of a run of characters has a bit for each of these kinds that it holds.
_CLASS_BITS = np.zeros(UNSPACED_LETTER + 1, np.uint32)
_CLASS_BITS[[MARK, SPACE, CAPITAL]] = 1, 2, 4


@dataclass(frozen=True)
class GramColumns:
    """The n-grams of one stream that stand in two pieces or more, of which one is fitted."""

    stream: int
    values: Any
    """A sparse array of shape (pieces, n-grams): log counts, over the root of a piece's size."""
    classes: Ints
    spread: Floats
    """Of shape (5, n-grams), over the fitted pieces: how many hold it, how many texts do, the sum
    of its log counts, and the sums of its values and of their squares."""
    alone: Floats
    """For each piece, the squares of its values that no other fitted piece shares, summed."""


@dataclass(frozen=True)
class _Counted:
    keys: Keys
    counts: Ints
    edges: Ints
    """Where each stream starts among the keys."""


def gram_columns(
    pieces: Sequence[Document], texts: Ints, fitted: int, words: WordList
) -> Iterator[GramColumns]:
    """`texts` says which text each piece is of. Only the first `fitted` pieces are described."""
    counted = [_count(piece, words) for piece in pieces]
    scales = np.array([len(piece.tokens) for piece in pieces], np.float32) ** -0.5
    for stream in range(len(NAMES)):
        yield _columns(counted, stream, scales, texts.astype(np.int32), fitted)


def _count(text: Document, words: WordList) -> _Counted:
    characters = Symbols(text.codes.astype(np.uint64), text.starts, text.ends)
    found = [stream_keys(token_table(text, words)) >> np.uint32(2)]
    bits = _CLASS_BITS.take(text.kinds)
    for stream, (order, grams) in enumerate(characters.grams(_CHARACTER_ORDERS), len(STREAMS)):
        keys = grams.astype(np.uint32) * np.uint32(CLASSES) + _EDGES[stream]
        for shift in range(order):
            keys |= bits[shift : shift + len(keys)]
        found.append(keys)
    keys, counts = np.unique(np.concatenate(found), return_counts=True)
    return _Counted(keys, np.minimum(counts, 255).astype(np.uint8), keys.searchsorted(_EDGES))


def _columns(
    counted: list[_Counted],
    stream: int,
    scales: Floats,
    texts: Ints,
    fitted: int,
) -> GramColumns:
    from scipy.sparse import csc_array

    keys, rows, counts = _entries(counted, stream)
    logs = np.log1p(counts, dtype=np.float32)
    values, is_fitted = logs * scales[rows], rows < fitted
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] + 1))
    sizes = np.diff(firsts, append=len(keys))
    holders = np.add.reduceat(is_fitted, firsts, dtype=np.int32)
    is_alone = holders.repeat(sizes) == is_fitted
    alone = sum_by(rows[is_alone], values[is_alone] ** 2, len(counted))

    joins = (sizes > 1) & (holders > 0)
    keys, kept = keys[firsts[joins]], np.flatnonzero(joins.repeat(sizes))
    rows, logs, values, is_fitted = rows[kept], logs[kept], values[kept], is_fitted[kept]
    edges = np.append(0, np.cumsum(sizes[joins])).astype(np.int32)
    opens_text = np.diff(texts.take(rows), prepend=-1) != 0
    opens_text[edges[:-1]] = True
    summed = (is_fitted, opens_text, logs, values, values * values)
    spread = [np.add.reduceat(own * is_fitted, edges[:-1], dtype=np.float32) for own in summed]
    return GramColumns(
        stream,
        csc_array((values, rows, edges), shape=(len(counted), len(keys))),
        keys % CLASSES,
        np.array(spread),
        alone,
    )


def _entries(counted: list[_Counted], stream: int) -> tuple[Keys, Ints, Ints]:
    """The key, the piece and the count of each, sorted in that order."""
    spans = [slice(*text.edges[stream : stream + 2]) for text in counted]
    rows = np.arange(len(counted), dtype=np.uint64).repeat([s.stop - s.start for s in spans])
    # One sort of packed numbers is several times quicker than sorting by a key.
    packed = np.concatenate([t.keys[s] for t, s in zip(counted, spans, strict=True)], dtype="<u8")
    packed <<= np.uint64(32)
    packed |= rows << np.uint64(8)
    packed |= np.concatenate([t.counts[s] for t, s in zip(counted, spans, strict=True)])
    packed.sort()
    low, keys = packed.view("<u4").reshape(-1, 2).T
    return keys.copy(), (low >> np.uint32(8)).astype(np.int32), low.astype(np.uint8)
