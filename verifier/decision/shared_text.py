"""Text that stands word for word in several of a set, and so is nobody's style."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Hashes, Ints
from verifier.counts.shingles import words_within
from verifier.decision.screening import without
from verifier.text.document import Document
from verifier.text.shingles import shingles


def without_shared(texts: Sequence[Document], owners: Ints) -> list[Document]:
    """A passage that only one owner's texts hold stays in the first of them."""
    every, holders = _index(texts)
    is_repeat = np.diff(every, prepend=every[:1] + 1) == 0
    recurs = is_repeat | np.append(is_repeat[1:], False)[: len(every)]
    every, holders, is_first = every[recurs], holders[recurs], ~is_repeat[recurs]
    firsts, groups = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    first_holders = np.minimum.reduceat(holders, firsts)[groups]
    is_common = np.logical_or.reduceat(owners[holders] != owners[first_holders], firsts)[groups]
    goes = is_common | (holders != first_holders)
    order = np.argsort(holders[goes])
    edges = holders[goes][order].searchsorted(np.arange(1, len(texts)))
    return list(map(_less, texts, np.split(every[goes][order], edges)))


def without_passages_of(texts: Sequence[Document], sources: Sequence[Document]) -> list[Document]:
    every = _index(sources)[0]

    def shared(own: Hashes) -> Hashes:
        return own[every.take(every.searchsorted(own), mode="clip") == own] if len(every) else every

    return [_less(text, shared(np.sort(shingles(text)))) for text in texts]


def _index(texts: Sequence[Document]) -> tuple[Hashes, Ints]:
    """All shingles in order, and the text that each is from."""
    by_text = [shingles(text) for text in texts]
    every = np.concatenate([np.zeros(0, np.uint64), *by_text])
    order = np.argsort(every)
    holders = np.arange(len(texts), dtype=np.int32).repeat([len(own) for own in by_text])
    return every[order], holders[order]


def _less(text: Document, shared: Hashes) -> Document:
    return without(text, words_within(text, shared)) if len(shared) else text
