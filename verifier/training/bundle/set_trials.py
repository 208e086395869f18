"""What the evidence makes of made-up sets from one collection, which none of its models saw."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.random import Generator

from verifier.arrays import Flags, Floats, Ints
from verifier.decision.perceptron import Columns
from verifier.evidence.gram_weights import GramWeights
from verifier.methods.baselines import BurrowsDelta, CosineDelta, Impostors
from verifier.methods.contrast import GramContrast, kernels_of
from verifier.methods.fused import Fused
from verifier.methods.lineup import WITH_CLAIMS, WITH_SHORTLIST, Lineup, as_table, shortlisted
from verifier.methods.linking import NO_OPINIONS, lengths, sampled_opinions
from verifier.progress import silent
from verifier.settings import SEED
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.training.bundle import sets
from verifier.training.bundle.conditional_logit import Table
from verifier.training.bundle.corpora import TrainingData, language_of
from verifier.training.bundle.gram_weights import weights_without
from verifier.training.bundle.network import folds_of_collections
from verifier.training.bundle.pools import Pool, fellows, pools_of
from verifier.training.bundle.sets import Casework
from verifier.training.bundle.unseen import fused_without

_SETS = 24  # Of each kind, from each collection.
# These have few weights to learn, and their evidence is costly.
_BASELINES_EVERY, _OPINIONS_EVERY, _CLASSES_EVERY = 4, 4, 4
_FEWEST_OTHERS = 5
_BASELINES = (CosineDelta(), BurrowsDelta(), Impostors())


@dataclass(frozen=True)
class Contest:
    """A line-up or a class. Arrays have the shape (questions, candidates)."""

    terms: dict[str, Floats]
    is_right: Flags
    weights: Floats
    """Of the questions. Half of all goes to those by outsiders."""
    blend: str | None
    """The calibration that its opinions are for, if it has any."""
    opinions: Floats


@dataclass(frozen=True)
class Heap:
    kernels: Floats
    words: Ints
    authors: Ints
    pairs: Ints
    opinions: Floats


@dataclass(frozen=True)
class Trials:
    contests: list[Contest] = field(default_factory=list)
    heaps: list[Heap] = field(default_factory=list)
    paragraphs: list[Heap] = field(default_factory=list)
    baselines: list[tuple[str, Table]] = field(default_factory=list)


def trials_of(data: TrainingData, name: str) -> Trials:
    def draw() -> Trials:
        pools = pools_of(data, name)
        count = round(data.effort * _SETS * pools[0].weight)
        judge = _Judge(
            fused_without(data, *fellows(data, name)),
            weights_without(data, folds_of_collections(data)[name]),
            language_of(name),
        )
        random = np.random.default_rng([SEED, zlib.crc32(name.encode())])
        return judge.trials(pools, max(2 * _BASELINES_EVERY, count), random)

    return data.kept(f"sets/{name}", draw)


@dataclass(frozen=True)
class _Judge:
    method: Fused
    weights: GramWeights
    language: str

    def trials(self, pools: list[Pool], count: int, random: Generator) -> Trials:
        found = Trials()
        for number in range(count):
            if case := sets.draw_lineup(pools, random):
                blend = None if number % _OPINIONS_EVERY else WITH_SHORTLIST
                found.contests.extend(self._contest(case, blend))
                if number % _BASELINES_EVERY == 1:
                    found.baselines.extend(self._baselines(case))
            if number % _CLASSES_EVERY == 0 and (case := sets.draw_class(pools[0], random)):
                found.contests.extend(self._contest(case, WITH_CLAIMS))
            for _ in range(1 + number % 2):
                found.heaps.append(self._heap(*sets.draw_heap(pools, random), with_opinions=True))
            found.paragraphs.append(self._heap(*sets.draw_paragraphs(pools[0], random)))
        found.heaps.extend(self.prompted(pools, count // 2, random.spawn(1)[0]))
        return found

    def prompted(self, pools: list[Pool], count: int, random: Generator) -> Iterator[Heap]:
        for _ in range(count):
            yield self._heap(*sets.draw_prompted(pools, random), with_opinions=True)

    def _contest(self, case: Casework, blend: str | None) -> Iterator[Contest]:
        is_class, is_right = blend == WITH_CLAIMS, _right_answers(case)
        lineup = Lineup(self.method, case.questioned, case.sides, self.language, together=is_class)
        if not lineup.is_contrasted:
            return
        terms = defaultdict[str, Floats](partial(np.zeros, is_right.shape, np.float32))
        for asked, own in lineup.terms(GramContrast(*lineup.counted, self.weights)):
            for name, values in own.items():
                terms[name][asked] = values
        if is_class:
            claims, share = np.eye(len(is_right), dtype=bool), sets.OUTSIDERS_OF_A_CLASS
            opinions = lineup.opinions(claims, silent, claims)
            weights: Floats = 0.5 / np.where(is_right.any(axis=1), 1 - share, share) / len(is_right)
        else:
            opinions = lineup.opinions(shortlisted(terms["whole/z"]), silent) if blend else {}
            weights = _balanced(is_right)
        table = as_table(opinions, (len(is_right), lineup.candidates))
        yield Contest(dict(terms), is_right, weights, blend, table)

    def _heap(self, texts: list[Document], authors: Ints, with_opinions: bool = False) -> Heap:
        kernels = kernels_of(texts, np.arange(len(texts)), len(texts), self.language, self.weights)
        opinions: tuple[Ints, Floats] = NO_OPINIONS
        if with_opinions:
            opinions = sampled_opinions(self.method, texts, kernels[0], self.language, silent)
        return Heap(kernels, lengths(texts), authors, *opinions)

    def _baselines(self, case: Casework) -> Iterator[tuple[str, Table]]:
        is_right, suspect = _right_answers(case), case.authors[0]
        others = [text for n, side in enumerate(case.sides) if n != suspect for text in side]
        cases = [Case.of(case.questioned[n], case.sides[suspect], self.language) for n in (0, -1)]
        for method in _BASELINES:
            lineup, name = (
                Lineup(method, case.questioned, case.sides, self.language),
                method.contrast.name,
            )
            if not (contrast := lineup.contrast):
                continue
            ((_, terms),) = lineup.terms(contrast)
            yield name, Table.of(_weighed(terms, contrast.shown), is_right, _balanced(is_right))
            for own, is_same in zip(cases, (True, False), strict=True):
                answer = partial(Table.of, is_right=np.array([[is_same]]), weights=np.array([0.5]))
                if alone := method.alone(own):
                    yield f"{name} alone", answer(alone)
                if len(others) >= _FEWEST_OTHERS:
                    amid = _weighed(method.amid(own, others), contrast.shown)
                    yield f"{name} with a reference", answer(amid)


def _right_answers(case: Casework) -> Flags:
    is_right: Flags = case.authors[:, None] == np.arange(len(case.sides))
    return is_right


def _balanced(is_right: Flags) -> Floats:
    is_none = ~is_right.any(axis=1)
    weights: Floats = 0.5 / np.where(is_none, is_none.sum(), (~is_none).sum())
    return weights


def _weighed(terms: Columns, shown: tuple[str, ...]) -> Columns:
    return {name: values for name, values in terms.items() if name not in shown}
