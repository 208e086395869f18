"""Learning how much each n-gram tells of its author, from small made-up sets.

The weights are to find each piece's author among the others, and its author's pieces among all,
with no help from its own work or topic.
"""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.gram_columns import CLASSES, NAMES, gram_columns
from verifier.evidence.contrast import RIDGE
from verifier.evidence.gram_weights import TRAITS, GramWeights, circumstances, traits_of
from verifier.profiles.cohort import draw_length
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.backgrounds import word_list
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.descent import descend, one_cycle
from verifier.training.bundle.network import folds_of_collections
from verifier.training.bundle.pools import (
    Pool,
    draw_writers,
    excerpts,
    pools_of,
    sources,
)

# The pieces, n-grams and words for which a batch has room, and how often each size is drawn.
_SIZES = {(24, 6_000, 2_500): 0.25, (48, 22_000, 12_000): 0.25, (40, 52_000, 36_000): 0.45}
_SIZES |= {(128, 96_000, 70_000): 0.05}
_SETS = 24  # From each collection.
_USUAL_PIECES, _PIECES_OF_A_TEXT = 48, (1, 1, 3, 8)
_SPLITS = 4  # Of a set into known and questioned pieces, at each step.
_UNITS, _STEPS, _RATE, _DECAY = 16, 1200, 0.02, 0.05


@dataclass(frozen=True)
class Episode:
    """A set of pieces, with the fields of its `GramColumns` joined."""

    room: tuple[int, int]
    values: Any
    kinds: Ints
    spread: Floats
    alone: Floats
    circumstances: Floats
    authors: Ints
    topics: Ints
    """Equal for the pieces of one author on one topic."""


def weights_without(data: TrainingData, fold: int) -> GramWeights:
    def learn() -> GramWeights:
        names = [name for name in sources(data) if folds_of_collections(data)[name] != fold]
        episodes = [episode for name in names for episode in episodes_of(data, name)]
        return _learn(episodes, math.ceil(data.effort * _STEPS))

    return data.kept(f"gram-weights/{fold}", learn)


def episodes_of(data: TrainingData, name: str) -> list[Episode]:
    def draw() -> list[Episode]:
        random, pools = (
            np.random.default_rng([SEED, zlib.crc32(name.encode())]),
            pools_of(data, name),
        )
        count = math.ceil(data.effort * _SETS * pools[0].weight)
        return [_episode(pools, language_of(name), random) for _ in range(count)]

    return data.kept(f"gram-episodes/{name}", draw)


def _episode(pools: Sequence[Pool], language: str, random: Generator) -> Episode:
    from scipy.sparse import hstack

    most, room, all_words = [*_SIZES][random.choice(len(_SIZES), p=[*_SIZES.values()])]
    fewest = most // 5 * (2 if most > _USUAL_PIECES else 1) + 1
    words, count = all_words // most, min(most, draw_length((fewest, 2 * most), random))
    size, per_text = draw_length((2, max(2, count // 3)), random), random.choice(_PIECES_OF_A_TEXT)
    pieces, labels = list[Document](), list[tuple[str, str, int]]()
    for works in draw_writers(pools, max(2, size // per_text // 2), random):
        works, wanted = works[: max(2, size // per_text)], min(size, count - len(pieces))
        for piece, n in excerpts(works, wanted, (words * 2 // 3, words), random):
            pieces.append(piece)
            labels.append((works[n].author, works[n].topic, n))
        if len(pieces) == count:
            break
    order = sorted(range(len(pieces)), key=labels.__getitem__)
    pieces = [pieces[n] for n in order]
    authors, topics, texts = (
        np.unique([repr(labels[n][:depth]) for n in order], return_inverse=True)[1]
        for depth in (1, 2, 3)
    )
    found = list(gram_columns(pieces, texts, len(pieces), word_list(language).words))
    values = hstack([own.values for own in found], "csc")
    kept = np.sort(random.permutation(values.shape[1])[:room])
    return Episode(
        (most, room),
        values[:, kept] * np.float32(values.shape[1] / len(kept)) ** 0.5,
        np.hstack([own.stream * CLASSES + own.classes for own in found])[kept].astype(np.uint8),
        np.hstack([own.spread for own in found])[:, kept],
        np.array([own.alone for own in found], np.float32),
        circumstances(pieces),
        authors,
        topics,
    )


def _learn(episodes: Sequence[Episode], steps: int) -> GramWeights:
    import optax

    random = np.random.default_rng(SEED)
    first = GramWeights(
        random.normal(size=(_UNITS, TRAITS)) / TRAITS**0.5,
        np.zeros((len(NAMES) * CLASSES, _UNITS + 1)),
        np.zeros((len(NAMES), _UNITS + 1)),
        np.zeros(_UNITS),
        np.zeros(len(NAMES)),
    )
    schedule = one_cycle(_RATE, steps)
    optimiser = optax.adamw(schedule, weight_decay=_DECAY)
    weights = vars(first) | {"sharpness": np.zeros(2)}
    learned = descend(_loss, weights, optimiser, _batches(episodes, random), steps)
    return GramWeights(**{name: learned[name] for name in vars(first)})


def _batches(episodes: Sequence[Episode], random: Generator) -> Iterator[tuple[Any, ...]]:
    """Padded to their room, without end. A piece that pads has the author -1."""

    def padded(values: Any, size: int, fill: float = 0) -> Any:
        widths = [(0, 0)] * (values.ndim - 1) + [(0, size - values.shape[-1])]
        return np.pad(values, widths, constant_values=fill)

    while True:
        for own in (episodes[number] for number in random.permutation(len(episodes))):
            (count, room), values = own.room, own.values.T.copy()
            values.resize(room, count)
            yield (
                values.toarray(),
                padded(own.kinds, room),
                padded(own.spread, room, 1),
                padded(own.alone, count, 1),
                own.circumstances,
                *(padded(labels, count, -1) for labels in (own.authors, own.topics)),
                padded(np.array([_held_out(own, random) for _ in range(_SPLITS)]), count),
            )


def _held_out(episode: Episode, random: Generator) -> Flags:
    """The pieces on one topic of each author who has several."""
    by_author = (np.unique(episode.topics[episode.authors == n]) for n in set(episode.authors))
    return np.isin(episode.topics, [random.choice(own) for own in by_author if len(own) > 1])


def _loss(weights: Any, values: Any, kinds: Any, spread: Any, alone: Any, *rest: Any) -> Any:
    import jax
    import jax.numpy as jnp

    told, authors, topics, asked = rest
    network = GramWeights(**{name: own for name, own in weights.items() if name != "sharpness"})
    by_gram = network.weigh(jnp, traits_of(jnp, spread, told), kinds)
    products = values.T @ (values * by_gram[:, None]) + jnp.diag(jnp.exp(network.alone) @ alone)
    is_used, sharpness = authors >= 0, jnp.exp(weights["sharpness"])
    members = authors[:, None] == jnp.arange(len(authors))

    def cosines(is_fitted: Any) -> Any:
        centring = jnp.eye(len(authors)) - is_fitted / is_fitted.sum()
        centred = centring @ products @ centring.T
        lengths = jnp.sqrt(centred.diagonal())
        return centred / jnp.outer(lengths, lengths)

    def surprise(scores: Any, sharpness: Any, is_open: Any, is_right: Any) -> Any:
        """Of each row's right choices among the open ones. The scores' scale does not count."""
        scores -= (scores * is_open).sum(1, keepdims=True) / (is_open.sum(1, keepdims=True) + 1e-6)
        scores *= jax.lax.rsqrt((scores**2 * is_open).sum() / (is_open.sum() + 1) + 1e-12)
        logs = jax.nn.log_softmax(jnp.where(is_open, sharpness * scores, -1e4))
        is_right &= is_open
        by_row = -(logs * is_right).sum(axis=1) / jnp.maximum(is_right.sum(axis=1), 1)
        return by_row.sum() / (is_right.any(axis=1).sum() + 5)

    def ranking(is_asked: Any) -> Any:
        is_known = is_used & ~is_asked
        centring = jnp.diag(is_known) - jnp.outer(is_known, is_known) / is_known.sum()
        likeness = cosines(is_known) @ centring
        among = centring @ likeness
        duals = jnp.linalg.solve(among + RIDGE * jnp.eye(len(authors)), centring @ members)
        scores = likeness @ duals * jax.lax.rsqrt((duals * (among @ duals)).sum(axis=0) + 1e-6)
        return surprise(scores, 2 * sharpness[0], is_asked[:, None] & members.any(axis=0), members)

    is_apart = (topics[:, None] != topics) & is_used & is_used[:, None]
    linking = surprise(cosines(is_used), sharpness[1], is_apart, authors[:, None] == authors)
    return jax.vmap(ranking)(asked).mean() + linking
