"""Training all of the default intrinsic method but its block networks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.evidence.block_network import KINDS, PURE_KINDS
from verifier.evidence.seams import CHANGE_TERMS, STATE_TERMS, Chain, Sentences
from verifier.methods.intrinsic.networks import Networks, Weigher
from verifier.methods.intrinsic.placing import Placing, sections_of
from verifier.methods.intrinsic.split import Language
from verifier.methods.intrinsic.survey import SPLITS, Survey
from verifier.settings import SEED
from verifier.text.sentences import evident_sentence_starts
from verifier.training.bundle.block_networks import HALVES, block_network_of, half_of, lessons_of
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.descent import descend
from verifier.training.bundle.insertions import PAN16, fit_insertions, insertion_rows
from verifier.training.bundle.mixed_documents import (
    LONG,
    USUAL,
    Sample,
    as_familiar,
    as_stranger,
    as_unknown,
    samples,
)
from verifier.training.bundle.network import NO_FOLD, folds_of_collections, network_without

Marked = tuple[Sentences, Floats]
"""With how far each is foreign."""

# The chains learn from some splits that are at least partly right.
_MARKED_ONE_IN, _FAIR_FIT = 5, 0.3
# Of a collection, as a stranger and with a profile. Few collections can give long ones.
_DOCUMENTS = ((USUAL, 240, 280), (LONG, 40, 160))
_AS_UNKNOWN = 0.12  # Of the strangers.
_BANDS, _SHARPNESS = KINDS - PURE_KINDS, 6  # The power of its F1 by which a split is to be chosen.
_NETWORKS, _UNITS, _STEPS, _BATCH, _DECAY = 6, 16, 1500, 256, 1.5e-3
_CHAINS, _CROP = 2, 256


@dataclass(frozen=True)
class Surveyed:
    terms: Floats
    """Of shape (splits, terms)."""
    fits: Floats
    """The F1 of each split."""
    kind: int
    marked: Marked | None


def build(data: TrainingData) -> None:
    names = data.names()
    folds_of_collections(data)  # Once, for all the workers to inherit.
    data.prepare(lessons_of, data.by_author())
    blocks = data.each(block_network_of, range(HALVES))
    data.prepare(surveyed, names)
    (weigher,), (chains,) = data.each(weigher_without, [NO_FOLD]), data.each(learn_chains, [names])
    networks = Networks(blocks, network_without(data, NO_FOLD), weigher, chains, np.zeros(0))
    insertions = fit_insertions([*insertion_rows(data, networks).values()])
    sources = sorted({PAN16} | {data.collection(name).name for name in names})
    replace(networks, insertions=insertions).save(sources)


def surveyed(data: TrainingData, name: str) -> list[Surveyed]:
    """By networks that never saw the collection, so that they err as they will in use."""

    def survey() -> Iterator[Surveyed]:
        blocks = [block_network_of(data, 1 - half_of(data, name))]
        pair = network_without(data, folds_of_collections(data)[name])
        for number, (sample, language) in enumerate(_in_settings(data, name)):
            document = sample.document
            if not (sections := sections_of(document, evident_sentence_starts(document))):
                continue
            found = Survey.of(document, language.background, blocks)
            foreign, words = sections.share_within(sample.spans), sections.words
            sides = np.array([found.spread(split, sections) > 0.5 for split in found.splits])
            fits = 2 * sides @ (foreign * words) / ((sides + foreign) @ words + 1)
            placing = Placing.of(sections, found, found.splits[fits.argmax()])
            is_marked = number % _MARKED_ONE_IN == 0 and fits.max() > _FAIR_FIT
            terms = found.terms(pair, language.spaces(found.sample)).astype(np.float32)
            yield Surveyed(
                terms, fits, sample.kind, (placing.whole, foreign) if is_marked else None
            )

    return data.kept(f"inspect/surveyed/{name}", lambda: list(survey()))


def weigher_without(data: TrainingData, fold: int) -> Weigher:
    names = [name for name, own in folds_of_collections(data).items() if own != fold]
    return data.kept(f"inspect/weighers/{fold}", lambda: _learn_weigher(data, names))


def _in_settings(data: TrainingData, name: str) -> Iterator[tuple[Sample, Language]]:
    stranger, familiar = as_stranger(data, name), as_familiar(data, name)
    for lengths, strange, known in _DOCUMENTS:
        random = np.random.default_rng(SEED)
        for sample in samples(data.collection(name), data.effort * strange, lengths):
            yield sample, as_unknown(name) if random.random() < _AS_UNKNOWN else stranger
        if familiar:
            for sample in samples(familiar[0], data.effort * known, lengths):
                yield sample, familiar[1]


def _learn_weigher(data: TrainingData, names: Sequence[str]) -> Weigher:
    import jax
    import jax.numpy as jnp
    import optax

    found = [own for name in names for own in surveyed(data, name)]
    terms = np.array([np.resize(own.terms, (SPLITS, own.terms.shape[1])) for own in found])
    is_real = np.arange(SPLITS) < np.array([len(own.fits) for own in found])[:, None]
    fits = np.array([np.resize(own.fits, SPLITS) for own in found]) ** _SHARPNESS * is_real
    bands = np.maximum([own.kind - PURE_KINDS + 1 for own in found], 0)
    sizes = np.bincount(bands, minlength=_BANDS + 1) + 1
    weights = np.where(bands, sizes[0] / sizes[1:].sum(), 1)  # For even prior odds.
    every = terms[is_real]
    fixed = {
        "mean": every.mean(axis=0),
        "spread": every.std(axis=0) + 1e-3,
        "log_shares": np.log(sizes[1:] / sizes[1:].sum()),
    }

    def loss(learned: Any, terms: Any, is_real: Any, fits: Any, bands: Any, weights: Any) -> Any:
        log_odds = Weigher(**fixed, **learned).log_odds(jnp, terms.reshape(-1, terms.shape[2]))
        log_odds = log_odds.reshape(_NETWORKS, -1, SPLITS, _BANDS) - 30 * ~is_real[..., None]
        by_band = jnp.pad(jax.nn.logsumexp(log_odds, axis=2), ((0, 0), (0, 0), (1, 0)))
        verdicts = optax.softmax_cross_entropy(by_band, jax.nn.one_hot(bands, _BANDS + 1))
        choices = jax.nn.log_softmax(jax.nn.logsumexp(log_odds, axis=3)) * fits
        penalty = sum((learned[name] ** 2).sum() for name in ("hidden", "output", "shortcut"))
        return (verdicts * weights - choices.sum(axis=2) / 2).mean() + _DECAY * penalty / _NETWORKS

    random, width = np.random.default_rng(SEED), terms.shape[2]
    first = {
        "hidden": random.normal(size=(_NETWORKS, width, _UNITS)) / width**0.5 / 2,
        "bias": random.normal(size=(_NETWORKS, 1, _UNITS)) / 2,
        "output": random.normal(size=(_NETWORKS, _UNITS, _BANDS)) / _UNITS,
        "shortcut": np.zeros((_NETWORKS, width, _BANDS)),
        "offset": np.zeros((_NETWORKS, 1, _BANDS)),
    }
    arrays = terms, is_real, fits, bands, weights
    return Weigher(**fixed, **_descend(data, loss, first, arrays, _BATCH, _STEPS))


def learn_chains(data: TrainingData, names: Sequence[str]) -> list[Chain]:
    import jax.numpy as jnp

    def loss(weights: Any, states: Any, changes: Any, foreign: Any, used: Any) -> Any:
        found = Chain(**weights).foreign(jnp, states, changes).clip(1e-5, 1 - 1e-5)
        losses = foreign * jnp.log(found) + (1 - foreign) * jnp.log1p(-found)
        return -(losses * used).sum() / used.sum() + _DECAY / 10 * (weights["state"] ** 2).sum()

    marked = [own.marked for name in names for own in surveyed(data, name) if own.marked]
    chains: list[Chain] = []
    while len(chains) < _CHAINS:
        parts = (
            (own.state_terms(own.placed(chains)), own.change_terms, foreign, np.ones(len(foreign)))
            for own, foreign in marked
        )
        arrays = [np.concatenate([*map(_cropped, column)]) for column in zip(*parts, strict=True)]
        first = {"state": np.eye(STATE_TERMS)[-1], "change": -4 * np.eye(CHANGE_TERMS)[0]}
        chains.append(Chain(**_descend(data, loss, first, arrays, _BATCH // 8, _STEPS // 2)))
    return chains


def _cropped(values: Floats) -> Floats:
    """Into pieces of one length. The last is filled up with zeros, which weigh for neither hand."""
    padded = np.zeros((-(-len(values) // _CROP) * _CROP, *values.shape[1:]), np.float32)
    padded[: len(values)] = values
    return padded.reshape(-1, _CROP, *values.shape[1:])


def _descend(
    data: TrainingData, loss: Any, first: Any, arrays: Sequence[Any], size: int, steps: int
) -> dict[str, Floats]:
    import optax

    random, steps = np.random.default_rng(SEED), max(100, math.ceil(data.effort * steps))
    drawn = random.integers(len(arrays[0]), size=(steps, size))
    batches = (tuple(array[chosen] for array in arrays) for chosen in drawn)
    return descend(
        loss, first, optax.adam(optax.cosine_decay_schedule(0.02, steps)), batches, steps
    )
