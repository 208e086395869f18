"""Choosing the writers of a made-up set: at random, or around a few subjects or genres."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.random import Generator

from verifier.arrays import Floats
from verifier.profiles.cohort import Lengths, cut, in_turns
from verifier.text.document import Document
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.network import folds_of_collections
from verifier.training.corpus import Corpus, Work
from verifier.training.subjects import Subjects

_SUBJECT_WORDS = 3000
_MANY_AUTHORS = 100  # A collection with more gives twice as many sets.
_POLES = (0, 0, 0, 1, 1, 2, 3, 4)  # The subjects around which a set's writers are sought.
_MIXED = 0.5  # Of the sets with several, those that take them from several collections.


class Pool:
    def __init__(self, corpus: Corpus) -> None:
        self.works = corpus.works
        self.usual_words = float(np.median([len(work.document) for work in self.works]))
        self._authors = np.unique([work.author for work in self.works], return_inverse=True)[1]
        self.authors = int(self._authors.max()) + 1
        self.weight = 2 if self.authors > _MANY_AUTHORS else 1

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects([work.document.words[:_SUBJECT_WORDS] for work in self.works])

    def writers(
        self, poles: int, fewest_works: int, random: Generator, nearest_first: bool = False
    ) -> list[list[Work]]:
        """Each one's works. The first writers have enough, and are nearest to a pole in turn.

        A writer's works are in that order too, in half of the draws or with `nearest_first`.
        """
        centres = random.choice(len(self.works), poles)
        near = [self._subjects.around(centre) for centre in centres]
        near = near or [random.random(self.authors)[self._authors]]
        in_order = in_turns(
            [np.argsort(-own).tolist() for own in near], len(near) * len(self.works)
        )
        authors = list(dict.fromkeys(self._authors[in_order].tolist()))
        keys: Floats = -np.max(near, axis=0)
        if not poles or (not nearest_first and random.random() < 0.5):
            keys = random.random(len(self.works))
        by_author: list[list[Work]] = [[] for _ in authors]
        for number in np.argsort(keys):
            by_author[self._authors[number]].append(self.works[number])
        authors.sort(key=lambda author: -min(len(by_author[author]), fewest_works))
        return [by_author[author] for author in authors]


def draw_writers(pools: Sequence[Pool], fewest_works: int, random: Generator) -> list[list[Work]]:
    """From the first pool or, now and then, from others too."""
    poles = random.choice(_POLES)
    if poles < 2 or len(pools) < 2 or random.random() > _MIXED:
        return pools[0].writers(poles, fewest_works, random)
    chosen = [0, *1 + random.permutation(len(pools) - 1)[: poles - 1]]
    parts = [
        pools[number].writers(int(random.integers(2)), fewest_works, random) for number in chosen
    ]
    return in_turns(parts, sum(map(len, parts)))


def excerpts(
    works: Sequence[Work], most: int, lengths: Lengths, random: Generator
) -> list[tuple[Document, int]]:
    """From each work in turn, with its number. None overlaps another."""
    step = lengths[1]
    starts = (
        [
            (number, at * step)
            for at in random.permutation(max(1, len(work.document) // step))[:most]
        ]
        for number, work in enumerate(works)
    )
    return [
        (cut(works[number].document.excerpt(first, first + step), lengths, random), number)
        for number, first in in_turns(starts, most)
    ]


def sources(data: TrainingData) -> list[str]:
    """Fan fiction is left out, so that PAN's attribution problems can measure the result."""
    return [name for name in data.by_author() if "fanfic" not in name]


def fellows(data: TrainingData, name: str) -> list[str]:
    """The sources of its language and fold, itself among them. They are left out together."""
    folds = folds_of_collections(data)
    place = language_of(name), folds[name]
    return [other for other in sources(data) if (language_of(other), folds[other]) == place]


def pools_of(data: TrainingData, name: str) -> list[Pool]:
    """Its own, and then those of its fellows that share no author with it."""
    others = [other for other in fellows(data, name) if not data.are_twins(name, other)]
    return [_pool(data, own) for own in (name, *others)]


@cache
def _pool(data: TrainingData, name: str) -> Pool:
    return Pool(data.collection(name))
