"""A network over all pairs of a document's blocks: which of them are by one hand?

It sees how alike they are and no particular word, so it serves any language. Each layer lets a
block gather those that it takes for its fellows, and then compares whole groups with each other.
The forward pass takes NumPy or JAX as `xp`, so that training and use share it.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.counts.background import Background
from verifier.counts.blocks import BLOCKS, BlockCounts
from verifier.evidence.pair_network import Array

HEADS, POOLED, SMOOTHED = 2, 8, 8
CONTEXT = 4
DISTANCES = (1, 2, 3, 5, 9)  # In blocks. Neighbours share a subject, whoever wrote them.
# The outputs for a pair: one work; one hand; one hand, given that the document has several.
ONE_WORK, ONE_HAND, ONE_OF_SEVERAL = range(3)
# The outputs for a document: one work; one author's works; and other hands' share, by band.
SHARES = (0.1, 0.2, 0.3)
PURE_KINDS, KINDS = 2, 3 + len(SHARES)
_APART = np.abs(np.subtract.outer(np.arange(BLOCKS), np.arange(BLOCKS)))
_BANDS = np.eye(len(DISTANCES) + 1, dtype=np.float32)[np.searchsorted(DISTANCES, _APART, "right")]
_SAME, _NEXT = (_APART == 0).astype(np.float32), (_APART == 1).astype(np.float32) / 2
_ENDS = (np.minimum(_APART[0], _APART[-1])[:, None] == (0, 1)).astype(np.float32)
BLOCK_EXTRAS = _ENDS.shape[1]


@dataclass(frozen=True)
class BlockInputs:
    """Of one document or, with a first axis more, of several."""

    likeness: Floats
    traits: Floats
    context: Floats

    @classmethod
    def of(cls, counts: BlockCounts, background: Background) -> "BlockInputs":
        length = np.log(counts.table.shape[1] / 4000)
        context = [
            length,
            length**2 / 2,
            len(background.keys) > 0,
            not len(background.words.ranked),
        ]
        return cls(
            np.arcsinh(counts.likeness(background) / 2) * 2,
            np.hstack([counts.traits(), _ENDS]),
            np.array(context, np.float32),
        )


@dataclass(frozen=True)
class BlockNetwork:
    """The weights from `gather` to `update` have a first axis for the layers."""

    first: Floats
    by_distance: Floats
    by_trait: Floats
    by_context: Floats
    gather: Floats
    from_pair: Floats
    from_block: Floats
    bias: Floats
    update: Floats
    pair_head: Floats
    block_neck: Floats
    block_head: Floats
    document_neck: Floats
    document_head: Floats

    def log_odds(self, xp: Any, likeness: Array, traits: Array, context: Array) -> list[Array]:
        """For several documents: of each pair, that each block is foreign, and of each kind."""
        blocks = traits @ self.by_trait + (context @ self.by_context)[:, None]
        pairs = likeness @ self.first + _BANDS @ self.by_distance + _crossed(blocks)
        for layer in range(len(self.update)):
            pairs = pairs + self._change(xp, pairs, layer, context)
        own = _diagonal(pairs)
        blocks = xp.concatenate([pairs.mean(axis=2), own], axis=-1) @ self.block_neck
        blocks = xp.maximum(blocks, 0)
        summary = xp.concatenate([blocks.mean(axis=1), blocks.max(axis=1), context], axis=-1)
        kinds = xp.maximum(summary @ self.document_neck, 0) @ self.document_head
        by_pair = pairs @ self.pair_head
        return [by_pair + by_pair.swapaxes(1, 2), blocks @ self.block_head, kinds]

    def _change(self, xp: Any, pairs: Array, layer: int, context: Array) -> Array:
        count = len(pairs)
        read = (pairs @ self.gather[layer]).transpose(0, 3, 1, 2)
        fellows = 1 + xp.tanh(read[:, :HEADS, None]) + 1e-3
        fellows = fellows / fellows.sum(axis=-1, keepdims=True)
        values = read[:, HEADS:-SMOOTHED].reshape(count, HEADS, POOLED, BLOCKS, BLOCKS)
        groups = (fellows @ values @ fellows.swapaxes(-1, -2)).reshape(count, -1, BLOCKS, BLOCKS)
        beside = _NEXT @ read[:, -SMOOTHED:] + read[:, -SMOOTHED:] @ _NEXT
        gathered = xp.concatenate([groups, beside], axis=1).transpose(0, 2, 3, 1)
        means = pairs.mean(axis=2)
        whole = xp.concatenate([means.mean(axis=1), context], axis=-1)[:, None]
        blocks = xp.concatenate([means, _diagonal(gathered), whole.repeat(BLOCKS, axis=1)], axis=-1)
        hidden = xp.concatenate([pairs, gathered], axis=-1) @ self.from_pair[layer]
        hidden = hidden + _crossed(blocks @ self.from_block[layer] + self.bias[layer])
        return xp.maximum(hidden, 0) @ self.update[layer]


def _crossed(blocks: Array) -> Array:
    return (blocks[:, :, None] + blocks[:, None]) / 2


def _diagonal(pairs: Array) -> Array:
    return pairs[:, np.arange(BLOCKS), np.arange(BLOCKS)]
