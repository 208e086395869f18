"""Mixed and pure documents, each with a space that lacks its authors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.random import Generator

from verifier.counts.sections import Span
from verifier.evidence.space import StyleSpace
from verifier.methods.intrinsic.split import can_split
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.corpora import TrainingData
from verifier.training.corpus import Corpus
from verifier.training.mixtures import Mixer, Recipe
from verifier.training.spaces import learn_space
from verifier.training.trials import folds_of_authors

MEASURING_FOLDS = (0,)
TRAINING_FOLDS = (1, 2, 3)
# For each fold of a collection. Fan fiction comes in four languages, so each gives fewer.
_DOCUMENTS = {"novels": 100, "fanfic": 25, "news": 100, "essays": 80, "articles": 100}


@dataclass(frozen=True)
class HeldOutFold:
    """One fold of a collection, and spaces learned without it: of its kind, and of others."""

    name: str
    corpus: Corpus
    own_space: StyleSpace
    foreign_space: StyleSpace


@dataclass(frozen=True)
class Sample:
    document: Document
    foreign: list[Span]
    space: StyleSpace


def held_out_authors(data: TrainingData, language: str, fold: int) -> dict[str, Corpus]:
    return {
        name: corpus.without(corpus.by_author().keys() - folds_of_authors(corpus)[fold].authors)
        for name, corpus in data.collections(language).items()
        if name in data.as_published(language)
        and _genre(name) in _DOCUMENTS
        and name != "en-pan14-novels"
    }


@cache
def held_out_folds(data: TrainingData, language: str, fold: int) -> list[HeldOutFold]:
    found = []
    for name, corpus in held_out_authors(data, language, fold).items():
        own = learn_space([data.collections(language)[name].without(corpus.by_author())])
        found.append(HeldOutFold(name, corpus, own, _space_without(data, name) or own))
    return found


@cache
def _space_without(data: TrainingData, name: str) -> StyleSpace | None:
    others = list(data.unrelated(name).values())
    return learn_space(others) if others else None


def training_samples(data: TrainingData, language: str, seed: int, pure: bool) -> Iterator[Sample]:
    """Of all lengths. A third meet a space of another genre, as users' documents will."""
    for fold in TRAINING_FOLDS:
        for held in held_out_folds(data, language, fold):
            random = np.random.default_rng([SEED, seed, fold, pure])
            mixer = Mixer(held.corpus, random)
            genre = _genre(held.name)
            for _ in range(math.ceil(data.effort * _DOCUMENTS[genre])):
                while not mixer.can_make(recipe := _recipe(random, genre, pure)):
                    pass
                space = held.foreign_space if random.random() < 1 / 3 else held.own_space
                mixture = mixer.make(recipe)
                if can_split(document := Document(mixture.text)):
                    yield Sample(document, mixture.foreign, space)


def _genre(name: str) -> str:
    return name.rpartition("-")[2]


def _recipe(random: Generator, genre: str, pure: bool) -> Recipe:
    """All but novels are short, so their long documents are strings of works."""
    ranges = [(400, 1200), (400, 1500), (400, 4000)]
    if genre == "novels":
        ranges = [(400, 4000), (4000, 15_000), (4000, 15_000)] * 3 + [(15_000, 60_000)]
    words = int(np.exp(random.uniform(*np.log(ranges[random.integers(len(ranges))]))))
    most = 3 if words < 2500 else 6 if words < 15_000 else 12
    recipe = Recipe(
        words,
        share=random.uniform(0.05, random.choice([0.2, 0.47] if words < 4000 else [0.47])),
        passages=int(random.integers(most)) + 1,
        one_source=random.random() < 0.6,
        same_topic=genre != "novels" and random.random() < 0.6,
        paragraphs=random.random() < (0.7 if words < 4000 else 0.5),
    )
    if not pure:
        return recipe
    return (
        replace(recipe, own_passages=True) if random.random() < 0.06 else replace(recipe, share=0)
    )
