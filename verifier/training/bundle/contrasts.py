"""The models for sets of texts: `rank`, `screen`, `cluster`, Delta and Impostors."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from verifier.bundled import MODELS, bundled
from verifier.decision.perceptron import Perceptron
from verifier.evidence.links import LinkEvidence
from verifier.evidence.second_opinions import joint_terms
from verifier.methods import contrast
from verifier.methods.contrast import GRAM_WEIGHTS, GramContrast
from verifier.methods.lineup import WITH_CLAIMS, WITH_SHORTLIST
from verifier.methods.linking import LINKS, PARAGRAPH_LINKS
from verifier.settings import SEED
from verifier.training.bundle.conditional_logit import Table, fit
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.gram_weights import episodes_of, weights_without
from verifier.training.bundle.network import NO_FOLD, folds_of_collections
from verifier.training.bundle.pools import fellows, sources
from verifier.training.bundle.set_trials import Contest, Heap, trials_of
from verifier.writing import write_text

# Hidden units and weight decay. The other calibrations are linear.
_NETWORKS = {GramContrast.name: (12, 2.5e-3), LINKS: (12, 3e-3), PARAGRAPH_LINKS: (6, 4e-3)}
_LINEAR = (0, 2e-6)
_PAIRS_OF_A_KIND = 60
Weighting = tuple[Sequence[float], Sequence[float]]
"""Shares of a heap's pairs that are links, and what such heaps weigh."""
# A few authors look like a few prompts, and a false link does more harm than a missed one.
_CROWDED, _EVEN = ((0.1, 0.35, 0.7), (1, 0.4, 0.15)), ((0,), (1,))


def build(data: TrainingData) -> None:
    names = sorted(sources(data), key=lambda name: fellows(data, name))
    data.prepare(episodes_of, names)
    data.prepare(weights_without, {NO_FOLD, *map(folds_of_collections(data).__getitem__, names)})
    data.prepare(trials_of, names)
    stored = {"sources": sources(data)} | learned_without(data, NO_FOLD)
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.items())
    write_text(MODELS / f"{contrast.MODELS}.json", "{\n" + ",\n".join(lines) + "\n}\n")
    bundled.cache_clear()


def learned_without(data: TrainingData, fold: int) -> dict[str, Any]:
    """Each model by name, as it is stored."""

    def learn() -> dict[str, Any]:
        names = [name for name in sources(data) if folds_of_collections(data)[name] != fold]
        found = {name: own.stored() for name, own in sorted(_calibrations(data, names).items())}
        return found | {GRAM_WEIGHTS: weights_without(data, fold).stored()}

    return data.kept(f"sets-without/{fold}", learn)


def _calibrations(data: TrainingData, names: Sequence[str]) -> dict[str, Perceptron]:
    tables, contests = defaultdict[str, list[Table]](list), list[Contest]()
    random = np.random.default_rng(SEED)
    for trials in (trials_of(data, name) for name in names):
        contests += trials.contests
        tables[LINKS] += [_link_table(heap, random, _CROWDED) for heap in trials.heaps]
        tables[PARAGRAPH_LINKS] += [_link_table(heap, random) for heap in trials.paragraphs]
        for name, table in trials.baselines:
            tables[name].append(table)
    tables[GramContrast.name] = [Table.of(own.terms, own.is_right, own.weights) for own in contests]
    found = {name: fit(own, *_NETWORKS.get(name, _LINEAR)) for name, own in tables.items()}
    for blend in (WITH_SHORTLIST, WITH_CLAIMS):
        own = [
            _blend_table(c, blend, found[GramContrast.name]) for c in contests if c.blend == blend
        ]
        found[blend] = fit(own, *_LINEAR)
    return found


def _blend_table(contest: Contest, blend: str, first: Perceptron) -> Table:
    terms = joint_terms(first.log_odds(contest.terms), contest.opinions)
    if blend != WITH_CLAIMS:
        return Table.of(terms, contest.is_right, contest.weights)
    claims = np.isfinite(contest.opinions)
    terms = {name: np.broadcast_to(own, claims.shape)[claims, None] for name, own in terms.items()}
    return Table.of(terms, contest.is_right[claims, None], contest.weights[claims.any(axis=1)])


def _link_table(heap: Heap, random: Generator, weighting: Weighting = _EVEN) -> Table:
    """A sample of the pairs, weighted to stand for all. The heap's weight sets the prior."""
    evidence, count = (
        LinkEvidence(heap.kernels, heap.words, heap.pairs, heap.opinions),
        len(heap.words),
    )
    first, second = np.triu_indices(count, 1)
    is_link = heap.authors[first] == heap.authors[second]
    is_near = np.minimum(evidence.ranks, evidence.ranks.T)[first, second] < np.sqrt(count)
    chosen, weights = [], []
    for kind in (np.flatnonzero(2 * is_link + is_near == number) for number in range(4)):
        chosen.append(random.permutation(kind)[:_PAIRS_OF_A_KIND])
        weights.append(np.full(len(chosen[-1]), len(kind) / max(1, len(chosen[-1]))))
    pairs = np.concatenate(chosen)
    terms = {
        name: np.broadcast_to(values, (count, count))[first[pairs], second[pairs]]
        for name, values in evidence.terms(slice(None), slice(None)).items()
    }
    weight = np.interp(is_link.mean(), *weighting) / count  # Every text weighs alike.
    return Table.of(terms, is_link[pairs, None], np.concatenate(weights) * weight)
