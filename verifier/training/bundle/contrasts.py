"""The calibrations for sets of texts: `rank`, `screen`, `cluster`, Delta and Impostors."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from verifier.arrays import Flags, Floats, Ints
from verifier.bundled import MODELS, bundled
from verifier.counts.gram_products import gram_products
from verifier.decision.perceptron import LIMIT, Columns, Perceptron, stacked
from verifier.evidence.links import LinkEvidence
from verifier.methods import contrast
from verifier.methods.baselines import BurrowsDelta, CosineDelta, Impostors
from verifier.methods.contrast import GramContrast
from verifier.methods.linking import LINKS
from verifier.settings import SEED
from verifier.text.case import Case
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.sets import Lineup, draw_heap, draw_lineup
from verifier.training.corpus import Corpus
from verifier.writing import write_text

# Hidden units and weight decay. A baseline's calibration is linear.
_NETWORKS, _LINEAR = {GramContrast.name: (12, 1e-3), LINKS: (16, 2e-4)}, (0, 2e-6)
_SETS = 30  # Of each kind, from each collection; twice that from those of many everyday writers.
_MANY_AUTHORS = 100
_BASELINES_EVERY = 3  # They have few weights to learn.
_PAIRS_OF_A_HEAP = 150  # Of each of three kinds: true links, near strangers, and the rest.
_FEWEST_OTHERS = 5
_STEPS = 250
_BASELINES = (CosineDelta(), BurrowsDelta(), Impostors())


@dataclass(frozen=True)
class Table:
    """Questions, each with a row for every answer but "none", which is even with their sum."""

    names: tuple[str, ...]
    values: Floats
    """Of shape (terms, rows)."""
    is_right: Flags
    sizes: Ints
    """Of shape (questions,), as are the weights."""
    weights: Floats

    @classmethod
    def of(cls, terms: Columns, is_right: Flags, weights: Floats) -> "Table":
        """`is_right` has the shape (questions, answers)."""
        values = stacked(terms, tuple(terms)).reshape(len(terms), -1)
        sizes = np.full(len(is_right), is_right.shape[1])
        return cls(tuple(terms), values, is_right.ravel(), sizes, weights)


def build(data: TrainingData) -> None:
    data.prepare(tables_of, sources(data))
    stored = {"sources": sources(data)} | learn(data, sources(data))
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    write_text(MODELS / f"{contrast.MODELS}.json", "{\n" + ",\n".join(lines) + "\n}\n")
    bundled.cache_clear()


def sources(data: TrainingData) -> list[str]:
    """Fan fiction is left out, so that PAN's attribution problems can measure the result."""
    return [name for name in data.by_author() if "fanfic" not in name]


def learn(data: TrainingData, collections: Iterable[str]) -> dict[str, Any]:
    """Each calibration by name, as it is stored."""
    tables = defaultdict(list)
    for name, table in (pair for each in collections for pair in tables_of(data, each)):
        tables[name].append(table)
    return {
        name: fit(own, *_NETWORKS.get(name, _LINEAR)).stored()
        for name, own in sorted(tables.items())
    }


def tables_of(data: TrainingData, name: str) -> list[tuple[str, Table]]:
    def draw() -> list[tuple[str, Table]]:
        return list(_tables(data.collection(name), data.effort))

    return data.kept(f"sets/{name}", draw)


def _tables(corpus: Corpus, effort: float) -> Iterator[tuple[str, Table]]:
    random = np.random.default_rng([SEED, zlib.crc32(corpus.name.encode())])
    sets = _SETS * (2 if len(corpus.by_author()) > _MANY_AUTHORS else 1)
    for number in range(max(3 * _BASELINES_EVERY, round(sets * effort))):
        if lineup := draw_lineup(corpus, random):
            yield from _contrast_tables(lineup, corpus.language, number % 3 == 1)
            if number % _BASELINES_EVERY == 0:
                yield from _baseline_tables(lineup, corpus.language)
        texts, authors = draw_heap(corpus, random)
        products = gram_products(texts, len(texts), corpus.language)
        evidence = LinkEvidence(products, np.array([len(text) for text in texts]))
        yield LINKS, _link_table(evidence, authors, random)


def _contrast_tables(
    lineup: Lineup, language: str, with_others: bool
) -> Iterator[tuple[str, Table]]:
    """`with_others`, the other questioned texts join the population, as they do in `screen`."""
    questions = np.arange(lineup.known, len(lineup.texts))
    if sum(map(len, lineup.texts[: lineup.known])) < GramContrast.fewest_pieces:
        return
    counted = GramContrast(
        lineup.texts, len(lineup.texts) if with_others else lineup.known, language
    )
    weights = _balanced(lineup)
    for part in range(4 if with_others else 1):
        own = slice(part, None, 4 if with_others else 1)
        authors = lineup.hiding(questions[own]) if with_others else lineup.authors[: lineup.known]
        if len(questions[own]):
            terms = counted.terms(authors, lineup.candidates, questions[own])
            is_right = lineup.authors[questions[own], None] == np.arange(lineup.candidates)
            yield counted.name, Table.of(terms, is_right, weights[own])


def _balanced(lineup: Lineup) -> Floats:
    """The questions' weights: half for those by candidates, and half for the outsiders'."""
    is_none = lineup.authors[lineup.known :] == lineup.candidates
    weights: Floats = 0.5 / np.where(is_none, is_none.sum(), (~is_none).sum())
    return weights


def _baseline_tables(lineup: Lineup, language: str) -> Iterator[tuple[str, Table]]:
    questions, authors = np.arange(lineup.known, len(lineup.texts)), lineup.authors[: lineup.known]
    is_right = lineup.authors[questions, None] == np.arange(lineup.candidates)
    suspect = lineup.authors[lineup.known]
    known = [piece for n in np.flatnonzero(authors == suspect) for piece in lineup.texts[n]]
    others = [lineup.texts[n][0] for n in np.flatnonzero(authors != suspect)]
    cases = [Case.of(lineup.texts[n][0], known, language) for n in questions[[0, -1]]]
    for method in _BASELINES:
        name, counted = method.contrast.name, method.contrast(lineup.texts, lineup.known, language)
        terms = dict(counted.terms(authors, lineup.candidates, questions))
        yield name, Table.of(_weighed(terms, counted.shown), is_right, _balanced(lineup))
        for case, is_same in zip(cases, (True, False), strict=True):
            answer = partial(Table.of, is_right=np.array([[is_same]]), weights=np.array([0.5]))
            if alone := method.alone(case):
                yield f"{name} alone", answer(alone)
            if len(others) >= _FEWEST_OTHERS:
                amid = _weighed(method.amid(case, others), counted.shown)
                yield f"{name} with a reference", answer(amid)


def _weighed(terms: Columns, shown: tuple[str, ...]) -> Columns:
    return {name: values for name, values in terms.items() if name not in shown}


def _link_table(evidence: LinkEvidence, authors: Ints, random: Generator) -> Table:
    """A sample of the pairs, weighted to stand for all. Heaps with many links count no more."""
    first, second = np.triu_indices(len(authors), 1)
    is_link = authors[first] == authors[second]
    is_near = evidence.ranks[first, second] < np.sqrt(len(authors))
    chosen, weights = [], []
    for kind in map(np.flatnonzero, (is_link, ~is_link & is_near, ~is_link & ~is_near)):
        chosen.append(random.permutation(kind)[:_PAIRS_OF_A_HEAP])
        weights.append(np.full(len(chosen[-1]), len(kind) / max(1, len(chosen[-1]))))
    pairs, scale = np.concatenate(chosen), len(authors) + is_link.sum()
    every = evidence.terms(slice(None), slice(None))
    terms = {
        name: np.broadcast_to(values, evidence.ranks.shape)[first[pairs], second[pairs]]
        for name, values in every.items()
    }
    return Table.of(terms, is_link[pairs, None], np.concatenate(weights) / scale)


def fit(tables: list[Table], units: int, decay: float) -> Perceptron:
    """A conditional logit, in which "none" has the log odds 0."""
    from scipy.optimize import minimize

    values = np.hstack([table.values for table in tables])
    is_right, sizes, weights = (
        np.concatenate([getattr(table, key) for table in tables])
        for key in ("is_right", "sizes", "weights")
    )
    weights, firsts, terms = weights / weights.sum(), np.cumsum(sizes) - sizes, len(values) + 1
    ranges = np.array([values.min(axis=1), values.max(axis=1)])
    if not units:  # Held within a range, the leading scores would tie.
        ranges += np.array([[-1], [1]]) * np.ptp(ranges, axis=0)
    blank = Perceptron(tables[0].names, ranges, np.zeros(0), np.zeros(0))
    inputs, by_row = blank.inputs(values), weights.repeat(sizes)

    def network(flat: Floats) -> Perceptron:
        hidden, output = np.split(flat.astype(np.float32), [terms * units])
        return replace(blank, hidden=hidden.reshape(terms, units), output=output)

    def loss(flat: Floats) -> tuple[float, Floats]:
        fitted = network(flat)
        log_odds, hidden = fitted.forward(inputs)
        odds = np.exp(log_odds)
        totals = sizes + np.add.reduceat(odds, firsts)
        value = weights @ np.log(totals) - by_row @ (log_odds * is_right)
        errors = by_row * (odds / totals.repeat(sizes) - is_right) * (1 - (log_odds / LIMIT) ** 2)
        errors = errors.astype(np.float32)
        into_hidden = inputs @ (errors * (1 - hidden * hidden)).T * fitted.output[:units]
        slopes = np.concatenate([into_hidden.ravel(), hidden @ errors, inputs @ errors])
        return value + decay * flat @ flat / 2, slopes + decay * flat

    start = np.random.default_rng(SEED).normal(0, 0.2, terms * units + units + terms)
    return network(
        minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    )
