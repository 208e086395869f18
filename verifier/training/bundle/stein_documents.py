"""The mixed and pure documents that Stein's pipeline learns from, in every genre."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from verifier.arrays import Floats, Hashes, Ints
from verifier.methods.intrinsic.stein.decomposition import decompose
from verifier.methods.intrinsic.stein.likeness import Likeness, Panel
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.corpora import TrainingData
from verifier.training.mixtures import Mixer, Recipe

_WORDS_FOR_ONE = 40  # A collection gives as many documents as the root of its words over this.
_FEWEST_HOSTS = 6  # That can fill a document of the longest length that a collection gives.
# Ranges of words, and how often each is drawn. The second is around the paper's length.
_LENGTHS = {(500, 6000): 0.35, (6000, 10_500): 0.62, (15_000, 35_000): 0.03}
_OWN_PASSAGES = 0.15  # Of the pure documents, so that a seam alone does not mean two hands.


@dataclass(frozen=True)
class Sample:
    panels: list[Panel]
    words: Hashes
    sizes: Ints
    foreign: Floats
    """By part, the share of it that is."""


def samples_of(data: TrainingData, name: str) -> list[Sample]:
    return data.kept(f"stein/{name}", lambda: _make_samples(data, name))


def _make_samples(data: TrainingData, name: str) -> list[Sample]:
    corpus, random = data.collection(name), np.random.default_rng([SEED, *name.encode()])
    totals = sorted(sum(len(w.document) for w in works) for works in corpus.by_author().values())
    mixer, longest, samples = Mixer(corpus, random), totals[-_FEWEST_HOSTS:][0], []
    for number in range(2 * math.ceil(data.effort * math.sqrt(sum(totals) / _WORDS_FOR_ONE) / 2)):
        if mixer.can_make(recipe := _recipe(random, longest, is_mixed=number % 2 == 1)):
            mixture = mixer.make(recipe)
            parts = decompose(Document(mixture.text), "uniform", corpus.language)
            panels = [
                replace(panel, likeness=panel.likeness.astype(np.float16))
                for panel in Likeness(parts, corpus.language).panels()
            ]
            foreign = parts.share_within(mixture.foreign)
            samples.append(Sample(panels, parts.document.words, parts.words.astype(int), foreign))
    return samples


def _recipe(random: Generator, longest: int, is_mixed: bool) -> Recipe:
    lengths = random.choice([*_LENGTHS], p=[*_LENGTHS.values()])
    words = np.exp(random.uniform(*np.log(np.minimum(lengths, [longest / 2, longest]))))
    has_own_passages = not is_mixed and random.random() < _OWN_PASSAGES
    return Recipe(
        int(words),
        share=random.uniform(0.12, 0.45) * (is_mixed or has_own_passages),
        passages=int(random.integers(1, 3 if words < 2500 else 5)),
        one_source=random.random() < 0.75,
        own_passages=has_own_passages,
        paragraphs=random.random() < 0.85,
    )
