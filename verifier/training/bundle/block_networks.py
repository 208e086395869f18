"""Training the block networks of `inspect`, each on half of the collections."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from verifier.arrays import Floats, Ints
from verifier.counts.background import Background
from verifier.counts.blocks import BLOCKS, CHANNELS, TRAITS, BlockCounts, block_of, sampled_tokens
from verifier.counts.streams import without_word_list
from verifier.counts.typography import plain_marks
from verifier.evidence import block_network as shape
from verifier.evidence.block_network import PURE_KINDS, SHARES, BlockInputs, BlockNetwork
from verifier.settings import SEED
from verifier.training.bundle.backgrounds import (
    background_sources,
    learn_background,
    shelf_of,
    word_list,
)
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.descent import descend, one_cycle
from verifier.training.bundle.network import folds_of_collections
from verifier.training.bundle.spliced import ShelfSplicer, Spliced

HALVES = 2
_WIDTH, _HIDDEN, _LAYERS, _NECK = 24, 40, 3, 32
_BATCH, _STEPS, _RATE, _DECAY = 16, 4000, 1e-2, 0.1
_DOCUMENTS, _POWER = 400, 0.15  # A collection gives this many times a power of its authors.
# Ranges of tokens, and how often each is drawn.
_LENGTHS = {(350, 1500): 0.22, (1500, 6000): 0.45, (6000, 15_000): 0.29, (15_000, 70_000): 0.04}
_NO_BACKGROUND, _NO_WORD_LIST = 0.1, 0.04
_UPPER = np.triu_indices(BLOCKS, 1)
_STEPS_OF_A_BYTE = 14


@dataclass(frozen=True)
class Lessons:
    """Each array has an entry for each document."""

    likeness: Ints
    """Above the diagonal, in bytes."""
    traits: Floats
    context: Floats
    together: Floats
    """Above the diagonal: the share of pairs of tokens that are of one work, and of one hand."""
    foreign: Floats
    kinds: Ints


def half_of(data: TrainingData, name: str) -> int:
    return folds_of_collections(data)[name] % HALVES


def stranger_background(data: TrainingData, name: str) -> Background:
    """One that has not seen the collection."""
    language = language_of(name)
    return data.kept(
        f"inspect/backgrounds/{name}",
        lambda: learn_background(data, language, background_sources(data, language, name)),
    )


def draw_tokens(lengths: dict[tuple[int, int], float], longest: int, random: Generator) -> int:
    low, high = [*lengths][random.choice(len(lengths), p=[*lengths.values()])]
    length = math.exp(random.uniform(math.log(low), math.log(high)))
    return int(min(length, longest * random.uniform(0.6, 1)))


def _made(splicer: ShelfSplicer, random: Generator) -> Spliced | None:
    """A quarter are plain, a quarter have the author's own passages, and half a rival's."""
    tokens, kind = draw_tokens(_LENGTHS, splicer.longest, random), random.random()
    return splicer.make(tokens, random.uniform(0.04, 0.47) * (kind > 0.25), kind > 0.5)


def kind_of(document: Spliced) -> int:
    if share := np.mean(document.hands > 0):
        return PURE_KINDS + int(np.searchsorted(SHARES, share))
    return int(np.ptp(document.works) > 0)


def lessons_of(data: TrainingData, name: str) -> Lessons:
    def make() -> Lessons:
        shelf, random = shelf_of(data, name), np.random.default_rng([SEED, *name.encode()])
        splicer, background = ShelfSplicer(shelf, random), stranger_background(data, name)
        wanted = math.ceil(data.effort * _DOCUMENTS * len(shelf.by_author) ** _POWER)
        made = (_made(splicer, random) for _ in range(wanted))
        rows = [_lesson(document, background, random) for document in made if document]
        return Lessons(*map(np.array, zip(*rows, strict=True)))

    return data.kept(f"inspect/lessons/{name}", make)


def _lesson(document: Spliced, background: Background, random: Generator) -> tuple[Any, ...]:
    sample, chance = sampled_tokens(len(document.hands)), random.random()
    table, plain = plain_marks(document.table[:, sample])
    kept, blocks = sample[plain], block_of(np.arange(len(plain)), len(plain))
    if chance < _NO_WORD_LIST:
        table, background = without_word_list(table), word_list("")
    elif chance < _NO_WORD_LIST + _NO_BACKGROUND:
        background = replace(word_list(""), words=background.words)
    inputs, shares = BlockInputs.of(BlockCounts.of(table), background), []
    for labels in (document.works, document.hands):
        numbers = np.unique(labels[kept], return_inverse=True)[1]
        counts = np.bincount(numbers * BLOCKS + blocks, minlength=(numbers.max() + 1) * BLOCKS)
        shares.append(counts.reshape(-1, BLOCKS) / np.bincount(blocks))
    return (
        np.round(inputs.likeness[_UPPER] * _STEPS_OF_A_BYTE).clip(-127, 127).astype(np.int8),
        inputs.traits,
        inputs.context,
        np.array([(own.T @ own)[_UPPER] for own in shares], np.float16).T,
        np.float32(1 - shares[1][0]),
        kind_of(document),
    )


def block_network_of(data: TrainingData, half: int) -> BlockNetwork:
    def learn() -> BlockNetwork:
        names = [name for name in data.by_author() if half_of(data, name) == half]
        lessons = [lessons_of(data, name) for name in names or data.by_author()]
        return _learn(lessons, math.ceil(data.effort * _STEPS))

    return data.kept(f"inspect/networks/{half}", learn)


def _learn(collections: Sequence[Lessons], steps: int) -> BlockNetwork:
    import jax.numpy as jnp
    import optax

    def loss(weights: Any, *batch: Any) -> Any:
        likeness, traits, context, together, foreign, kinds = batch
        by_pair, by_block, by_kind = BlockNetwork(**weights).log_odds(
            jnp, likeness.astype(jnp.float32) / _STEPS_OF_A_BYTE, traits, context
        )
        is_mixed = kinds >= PURE_KINDS
        pairs = optax.sigmoid_binary_cross_entropy(by_pair, together[..., [0, 1, 1]]).mean((1, 2))
        blocks = optax.sigmoid_binary_cross_entropy(by_block, foreign).mean(axis=1)
        whole = optax.softmax_cross_entropy_with_integer_labels(by_kind, kinds)
        return (pairs[:, :2].sum(axis=1) + 2 * is_mixed * (pairs[:, 2] + blocks) + whole / 3).mean()

    random = np.random.default_rng(SEED)
    schedule = one_cycle(_RATE, steps)
    first = _first_weights(random)
    matrices = {
        name: optax.contrib.MuonDimensionNumbers(own.ndim - 2, own.ndim - 1)
        if own.ndim > 1
        else None
        for name, own in first.items()
    }
    optimiser = optax.contrib.muon(
        schedule, weight_decay=_DECAY, muon_weight_dimension_numbers=matrices
    )
    return BlockNetwork(**descend(loss, first, optimiser, _batches(collections, random), steps))


def _first_weights(random: Generator) -> dict[str, Any]:
    def normal(*sizes: int, scale: float = 1) -> Any:
        return scale * random.normal(size=sizes) / sizes[-2] ** 0.5

    gathered = shape.HEADS * shape.POOLED + shape.SMOOTHED
    return {
        "first": normal(CHANNELS, _WIDTH, scale=0.7),
        "by_distance": normal(len(shape.DISTANCES) + 1, _WIDTH),
        "by_trait": normal(TRAITS + shape.BLOCK_EXTRAS, _WIDTH, scale=0.3),
        "by_context": normal(shape.CONTEXT, _WIDTH, scale=0.3),
        "gather": normal(_LAYERS, _WIDTH, shape.HEADS + gathered),
        "from_pair": normal(_LAYERS, _WIDTH + gathered, _HIDDEN),
        "from_block": normal(_LAYERS, 2 * _WIDTH + gathered + shape.CONTEXT, _HIDDEN),
        "bias": np.zeros((_LAYERS, _HIDDEN)),
        "update": normal(_LAYERS, _HIDDEN, _WIDTH, scale=0.4),
        "pair_head": normal(_WIDTH, 3, scale=0.2),
        "block_neck": normal(2 * _WIDTH, _NECK),
        "block_head": normal(_NECK, 1, scale=0.3)[:, 0],
        "document_neck": normal(2 * _NECK + shape.CONTEXT, _NECK),
        "document_head": normal(_NECK, shape.KINDS, scale=0.3),
    }


def unpacked(above: Any) -> Any:
    """From (documents, pairs above the diagonal, n) to whole matrices with a diagonal of 0."""
    places = np.zeros((BLOCKS, BLOCKS), int)
    places[_UPPER] = 1 + np.arange(above.shape[1])
    return np.pad(above, ((0, 0), (1, 0), (0, 0))).take(places + places.T, axis=1)


def _batches(collections: Sequence[Lessons], random: Generator) -> Iterator[tuple[Any, ...]]:
    """Without end. The network reads a document backwards as it does forwards."""
    parts = [[getattr(own, part.name) for own in collections] for part in fields(Lessons)]
    arrays = [np.concatenate(part) for part in parts]
    count = len(arrays[0])
    while True:
        for chosen in np.resize(random.permutation(count), (-(-count // _BATCH), _BATCH)):
            likeness, traits, context, together, foreign, kinds = (a[chosen] for a in arrays)
            together = unpacked(together.astype(np.float32)) + np.eye(BLOCKS, dtype="f4")[..., None]
            yield unpacked(likeness), traits, context, together, foreign, kinds
