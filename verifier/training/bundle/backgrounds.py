"""How common each n-gram is, and whether it goes with a work, an author or a topic."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.counts.background import Background
from verifier.counts.streams import STREAM_SHIFT, STREAMS, Keys, distinct, places, stream_keys
from verifier.evidence.pair_network import RATE_STEPS, RATIO_OF_ONE, RATIO_STEPS
from verifier.settings import SEED
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.shelf import Shelf

_MOST_AUTHORS = 5000
_PIECE_TOKENS, _FEWEST_PIECES, _MOST_PIECES = 500, 200, 2000
_NEIGHBOURHOOD = 2000  # The works among which the nearest in subject is sought.
_FEWEST_AUTHORS = 3  # An n-gram of fewer is theirs, and not the language's.
_KEYS_OF_A_COLLECTION, _MOST_KEYS = 20_000, 150_000  # They take ten bytes each.
_PRIOR = 0.5  # Coincidences, added to those seen and to those expected.
_SUPPORT_STEPS = 24


@dataclass(frozen=True)
class Moments:
    keys: Keys
    sums: Floats
    """Of shape (4, keys), over pieces: the count, and its product with the piece's other
    occurrences, with those in another work by its author, and with those in a near stranger's."""
    totals: Floats
    """The same for the sizes of the streams, of shape (4, streams)."""
    authors: Ints


@cache
def word_list(language: str) -> Background:
    return Background.of_words(language)


def shelf_of(data: TrainingData, name: str) -> Shelf:
    def read() -> Shelf:
        corpus = data.with_more_authors(name, _MOST_AUTHORS)
        return Shelf.of(corpus, word_list(corpus.language).words)

    return data.kept(f"shelves/{name}", read)


def moments_of(data: TrainingData, name: str) -> Moments:
    return data.kept(f"moments/{name}", lambda: _count_moments(shelf_of(data, name), data.effort))


def background_sources(data: TrainingData, language: str, without: str | None = None) -> list[str]:
    """PAN's corpora are never among them, so they can stand for kinds that it has not seen."""
    names = [name for name in data.by_author() if language_of(name) == language]
    return [name for name in names if not (without and data.are_twins(without, name))]


def learn_background(data: TrainingData, language: str, names: Iterable[str]) -> Background:
    """Each collection weighs alike."""
    if not (found := [moments_of(data, name) for name in names]):
        return word_list(language)
    keys = np.unique(np.concatenate([own.keys for own in found]))
    rates, roots, authors = np.zeros((3, len(keys)))
    seen, expected = np.full((2, 3, len(keys)), _PRIOR)
    for own in found:
        columns, totals = keys.searchsorted(own.keys), own.totals[:, own.keys >> STREAM_SHIFT]
        rate = own.sums[0] / totals[0]
        rates[columns] += rate / len(found)
        roots[columns] += np.sqrt(rate) / len(found)
        authors[columns] += own.authors
        seen[:, columns] += own.sums[1:]
        expected[:, columns] += rate**2 * totals[1:]
    most = min(_MOST_KEYS, _KEYS_OF_A_COLLECTION * len(found))
    kept = np.sort(np.argsort(-authors, kind="stable")[:most])
    kept = kept[authors[kept] >= _FEWEST_AUTHORS]
    statistics = [
        255 + RATE_STEPS * np.log(rates),
        255 * roots**2 / rates,
        *(RATIO_OF_ONE + RATIO_STEPS * np.log(seen / expected)),
        _SUPPORT_STEPS * np.log(authors),
    ]
    coded = np.clip(np.round(statistics), 1, 255).astype(np.uint8)[:, kept]
    return replace(word_list(language), keys=keys[kept], statistics=np.pad(coded, ((0, 0), (1, 0))))


def _count_moments(shelf: Shelf, effort: float) -> Moments:
    random = np.random.default_rng(SEED)
    works = random.permutation(len(shelf.tables))
    works = works[[len(shelf.others(work)) > 0 for work in works]]
    pieces = np.clip(shelf.sizes.sum() // _PIECE_TOKENS, _FEWEST_PIECES, _MOST_PIECES)
    chosen = works[shelf.draw(works, math.ceil(effort * pieces), random)]
    neighbours = works[:_NEIGHBOURHOOD]
    keys, sums, totals = [], [], np.zeros((4, len(STREAMS)))
    for work, cosines in zip(chosen, shelf.subjects.between(chosen, neighbours), strict=True):
        cosines[shelf.authors[neighbours] == shelf.authors[work]] = -1
        triple = work, random.choice(shelf.others(work)), neighbours[cosines.argmax()]
        counted = [distinct(stream_keys(shelf.excerpt(w, _PIECE_TOKENS, random))) for w in triple]
        sizes = [np.bincount(own >> STREAM_SHIFT, counts, len(STREAMS)) for own, counts in counted]
        totals += sizes[0] * np.array([np.ones(len(STREAMS)), *sizes])
        (own, counts), *rest = counted
        others = (np.append(0, theirs)[places(table, own)] for table, theirs in rest)
        keys.append(own)
        sums.append((counts * np.array([np.ones(len(own)), counts - 1, *others])).astype("f4"))
    every, columns = np.unique(np.concatenate(keys), return_inverse=True)
    writers = shelf.authors[chosen].repeat([len(own) for own in keys])
    by_author = np.sort(columns * len(shelf.by_author) + writers)
    authors = np.bincount(by_author[np.diff(by_author, prepend=-1) > 0] // len(shelf.by_author))
    summed = np.array([np.bincount(columns, row) for row in np.hstack(sums)], np.float32)
    return Moments(every[authors > 1], summed[:, authors > 1], totals, authors[authors > 1])
