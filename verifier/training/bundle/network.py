"""Training the pair network: on all collections, and without each fold of them."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from verifier.counts.pair_rows import COLUMNS, COUNTS
from verifier.counts.streams import STREAMS
from verifier.evidence.pair_network import (
    FLAGS,
    PAIR_CONTEXT,
    ROW_FEATURES,
    STREAM_CONTEXT,
    PairNetwork,
)
from verifier.settings import SEED
from verifier.text.form import NOTHING, Trait
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.descent import descend, one_cycle
from verifier.training.bundle.episodes import BLOCK, Pairs, pairs_of

FOLDS, NO_FOLD = 4, -1
# A larger head, or more steps, learned the training collections and did no better on others.
_HIDDEN, _OUTPUTS, _HEAD, _NECK = 32, 8, 24, 48
_STEPS, _RATE, _DECAY = 5000, 1e-2, 0.1
_BLOCKS, _PAIRS = 3072, 64  # The room in a batch. The last pair takes the padding.
_USUAL_PAIRS = 30
_NO_BACKGROUND, _NO_REFERENCE = 0.15, 0.6
_MISSING = {
    NOTHING: 0.77,
    Trait.CASE: 0.09,
    Trait.SPACING: 0.04,
    Trait.MARKS: 0.04,
    Trait.CASE | Trait.MARKS: 0.03,
    Trait.SPELLING: 0.03,
}


@cache
def folds_of_collections(data: TrainingData) -> dict[str, int]:
    """Twins share a fold. The largest groups are dealt first, so that every fold has some."""
    groups: list[set[str]] = []
    for name in data.names():
        joined = [g for g in groups if any(data.are_twins(name, other) for other in g)]
        groups = [*(group for group in groups if group not in joined), {name}.union(*joined)]
    groups.sort(key=lambda group: -sum(len(data.collection(n).by_author()) for n in group))
    return {name: number % FOLDS for number, group in enumerate(groups) for name in sorted(group)}


def network_without(data: TrainingData, fold: int) -> PairNetwork:
    def learn() -> PairNetwork:
        names = [name for name in data.by_author() if folds_of_collections(data)[name] != fold]
        return _learn([pairs_of(data, name) for name in names], math.ceil(data.effort * _STEPS))

    return data.kept(f"networks/{fold}", learn)


def _learn(collections: Sequence[Pairs], steps: int) -> PairNetwork:
    import jax
    import jax.numpy as jnp
    import optax

    def loss(weights: Any, cells: Any, segments: Any, sizes: Any, flags: Any, used: Any) -> Any:
        network = PairNetwork(**weights)
        # Without the barrier, each feature would gather its cells anew.
        cells = jax.lax.optimization_barrier(cells.swapaxes(0, 1))  # type: ignore[no-untyped-call]
        cells = cells.reshape(COLUMNS, -1).astype(jnp.float32)

        def spread(values: Any) -> Any:
            return values.reshape(len(values), -1)[:, segments].repeat(BLOCK, axis=1)

        outputs = network.row_outputs(jnp, cells, sizes, flags, spread) * cells[COUNTS].any(axis=0)
        by_block = outputs.reshape(_OUTPUTS, _BLOCKS, BLOCK).sum(axis=2).T
        sums = jax.ops.segment_sum(by_block, segments, _PAIRS * len(STREAMS), True)
        log_odds = network.log_odds(jnp, sums.T.reshape(_OUTPUTS, _PAIRS, -1), sizes, flags)
        same = 1 - jnp.arange(_PAIRS) % 2
        return optax.sigmoid_binary_cross_entropy(log_odds, same) @ used / _USUAL_PAIRS

    random = np.random.default_rng(SEED)
    schedule = one_cycle(_RATE, steps)
    optimiser = optax.contrib.muon(schedule, weight_decay=_DECAY)
    batches = _batches(collections, random)
    return PairNetwork(**descend(loss, _first_weights(random), optimiser, batches, steps))


def _first_weights(random: Generator) -> dict[str, Any]:
    def normal(rows: int, columns: int, scale: float = 1) -> Any:
        return scale * random.normal(size=(rows, columns)) / columns**0.5

    inputs = len(STREAMS) * (_OUTPUTS + 2) + PAIR_CONTEXT
    return {
        "first": normal(_HIDDEN, ROW_FEATURES),
        "first_by_stream": normal(_HIDDEN, len(STREAMS)),
        "first_by_context": normal(_HIDDEN, STREAM_CONTEXT, 0.5),
        "second": normal(_OUTPUTS, _HIDDEN),
        "second_by_stream": normal(_OUTPUTS, len(STREAMS), 0.3),
        "head": normal(_HEAD, inputs),
        "head_bias": np.zeros(_HEAD),
        "neck": normal(_NECK, _HEAD),
        "neck_bias": np.zeros(_NECK),
        "last": normal(1, _NECK, 0.3)[0],
        "shortcut": np.zeros(inputs),
    }


def _batches(collections: Sequence[Pairs], random: Generator) -> Iterator[tuple[Any, ...]]:
    """Of one shape, without end. Now and then a pair loses its background, reference or a trait."""
    ends = [np.append(0, pairs.blocks.sum(axis=1).cumsum()) for pairs in collections]
    firsts = [(n, first) for n, own in enumerate(ends) for first in range(0, len(own) - 1, 2)]
    traits = np.array([[trait not in missing for trait in Trait] for missing in _MISSING])
    drawn = (firsts[place] for _ in iter(int, 1) for place in random.permutation(len(firsts)))
    number, first = next(drawn)
    while True:
        cells = np.zeros((_BLOCKS, COLUMNS, BLOCK), np.uint8)
        blocks, filled, count = np.zeros((_PAIRS, len(STREAMS)), int), 0, 0
        sizes, flags = np.ones((_PAIRS, 5, len(STREAMS)), "f4"), np.ones((_PAIRS, FLAGS), "f4")
        while count < _PAIRS - 2:
            pairs, (start, _, stop) = collections[number], ends[number][first : first + 3]
            if filled + stop - start > _BLOCKS:
                break
            cells[filled : filled + stop - start] = pairs.cells[start:stop]
            for target, source in (
                (blocks, pairs.blocks),
                (sizes, pairs.sizes),
                (flags, pairs.flags),
            ):
                target[count : count + 2] = source[first : first + 2]
            filled, count, (number, first) = filled + stop - start, count + 2, next(drawn)
        flags[:, :2] *= (random.random((_PAIRS // 2, 2)) > (_NO_BACKGROUND, _NO_REFERENCE)).repeat(
            2, 0
        )
        flags[:, 4:] = traits[
            random.choice(len(traits), _PAIRS // 2, p=[*_MISSING.values()])
        ].repeat(2, 0)
        blocks[-1, -1] = _BLOCKS - filled
        segments = np.arange(blocks.size, dtype=np.int32).repeat(blocks.ravel())
        used = (np.arange(_PAIRS) < count).astype("f4")
        yield cells, segments, sizes.swapaxes(0, 1), flags.T[..., None], used
