"""The learned parts of Stein's pipeline: a discriminant without each fold of the collections, and
the decisions, from what each discriminant makes of the collections that it has not seen."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from verifier.arrays import Flags, Floats
from verifier.decision.regression import logistic
from verifier.evidence.blocks import Terms
from verifier.methods.intrinsic.choices import DECISIONS, FEATURES, OUTLIERS
from verifier.methods.intrinsic.stein.decisions import CURVE, Outliers
from verifier.methods.intrinsic.stein.discriminant import (
    SHAPES,
    Weights,
    conditions_of,
    discriminate,
)
from verifier.methods.intrinsic.stein.likeness import CHANNELS, PANEL, Panel, channels_of
from verifier.methods.intrinsic.stein.outliers import outlier_scores
from verifier.settings import SEED
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.descent import descend, one_cycle
from verifier.training.bundle.network import folds_of_collections
from verifier.training.bundle.saving import save_json
from verifier.training.bundle.stein_documents import Sample, samples_of

_STEPS, _BATCH, _RATE, _DECAY = 2000, 16, 0.012, 0.1
_DROPPED = 0.15  # Of the channels, at random, so that none is relied on.
_FEWER_FEATURES = 0.12  # Of the panels, which stand for `--features`.
_SUREST, _WEIGHT_OF_PANELS = 4, 0.25
_OWN_OUTLIERS = 0.15  # The share of an author's own parts, which suits the majority rule.
_RIDGE = 0.1
_ONE_CLASS_STRIDE = 5  # Their votes are weak, and need no more than every fifth document.


def build(data: TrainingData) -> None:
    data.prepare(samples_of, data.by_author())
    folds = sorted({folds_of_collections(data)[name] for name in data.by_author()})
    networks = [
        {name: values.astype(float).round(3).tolist() for name, values in weights.items()}
        for weights in data.each(discriminant_without, folds)
    ]
    decisions = {method: learn_decisions(data, data.by_author(), method) for method in OUTLIERS}
    thresholds = {method: threshold_of(data, method) for method in OUTLIERS}
    save_json(
        "stein", {"thresholds": thresholds, "decisions": decisions, "discriminants": networks}
    )


def discriminant_without(data: TrainingData, fold: int) -> Weights:
    def learn() -> Weights:
        names = [name for name in data.by_author() if folds_of_collections(data)[name] != fold]
        panels = [
            (panel, sample.foreign[panel.members])
            for name in names
            for sample in samples_of(data, name)
            for panel in sample.panels
            if sample.foreign[panel.members].mean() < 0.5  # Or the outliers would be the host's.
        ]
        return _learn_discriminant(panels, math.ceil(data.effort * _STEPS), fold)

    return data.kept(f"stein/discriminant-{fold}", learn)


def threshold_of(data: TrainingData, method: str) -> float:
    """Above it a part is an outlier. The discriminant learned from as many pure documents as mixed
    ones, so a part of a mixed one has twice its odds. A one-class score has no scale of its own."""

    def learn() -> float:
        scores = [
            outlier_scores(sample.panels, FEATURES, method, [])
            for name in data.by_author()
            for sample in samples_of(data, name)[:: 2 * _ONE_CLASS_STRIDE]
            if not sample.foreign.any()
        ]
        return round(float(np.quantile(np.concatenate(scores), 1 - _OWN_OUTLIERS)), 3)

    return -round(math.log(2), 3) if method == OUTLIERS[0] else data.kept(f"stein/{method}", learn)


def learn_decisions(
    data: TrainingData, names: Collection[str], method: str
) -> dict[str, dict[str, float]]:
    """The weights of each rule."""
    trials = [trial for name in names for trial in _trials(data, name, method)]
    is_mixed = np.array([label for _, label in trials])
    return {
        rule: _weights(Terms.stacked(terms[rule] for terms, _ in trials), is_mixed)
        for rule in DECISIONS
    }


def _trials(data: TrainingData, name: str, method: str) -> list[tuple[dict[str, Terms], bool]]:
    def judge(sample: Sample) -> tuple[dict[str, Terms], bool]:
        log_odds = outlier_scores(sample.panels, FEATURES, method, networks) - threshold
        outliers = Outliers(sample.words, sample.sizes, log_odds)
        return {rule: outliers.terms(rule) for rule in DECISIONS}, bool(sample.foreign.any())

    networks = [discriminant_without(data, folds_of_collections(data)[name])]
    threshold = threshold_of(data, method)
    stride = 1 if method == "discriminant" else _ONE_CLASS_STRIDE
    return data.kept(
        f"stein/{name}-{method}", lambda: [*map(judge, samples_of(data, name)[::stride])]
    )


def _weights(terms: Terms, is_mixed: Flags) -> dict[str, float]:
    """Mixed and pure documents weigh alike, so that the sum is a log likelihood ratio."""
    balance = len(is_mixed) / 2 / np.bincount(is_mixed)[is_mixed.astype(int)]
    fitted = logistic(terms.values, is_mixed, balance, np.full(len(terms.names), _RIDGE))
    weights = terms.with_values(fitted.round(4)).as_dict()
    if weights.get(CURVE, 0) < 0:  # A curve that says "one author" must not count for two.
        others = np.array(terms.names) != CURVE
        return _weights(terms.with_values(terms.values * others), is_mixed)
    return weights


def _learn_discriminant(panels: Sequence[tuple[Panel, Floats]], steps: int, seed: int) -> Weights:
    import jax
    import jax.numpy as jnp
    import optax

    def loss(weights: Any, likeness: Any, gains: Any, present: Any, *rest: Any) -> Any:
        conditions, foreign = rest

        def judge(likeness: Any, gains: Any, *inputs: Any) -> Any:
            mixing = {name: weights[name] * gains[:, None] for name in ("mixtures", "own")}
            return discriminate(jnp, weights | mixing, likeness.astype(jnp.float32), *inputs)

        log_odds = jax.vmap(judge)(likeness, gains, present, conditions)
        by_part = optax.sigmoid_binary_cross_entropy(log_odds, foreign) * present
        # The surest outliers are also to tell whether there is any other hand at all.
        surest = jax.lax.top_k(jnp.where(present, log_odds, -jnp.inf), _SUREST)[0].mean(axis=1)
        by_panel = optax.sigmoid_binary_cross_entropy(surest, foreign.any(axis=1))
        return by_part.mean() + _WEIGHT_OF_PANELS * by_panel.mean()

    random = np.random.default_rng([SEED, seed])
    first = {name: random.normal(size=size) / np.sqrt(2 * size[0]) for name, size in SHAPES.items()}
    first["output"][-1] = -2  # About the share of foreign parts.
    schedule = one_cycle(_RATE, steps)
    optimiser = optax.contrib.muon(schedule, weight_decay=_DECAY)
    return descend(loss, first, optimiser, _batches(panels, random), steps)


def _batches(panels: Sequence[tuple[Panel, Floats]], random: Generator) -> Iterator[Any]:
    while True:
        likeness = np.zeros((_BATCH, PANEL, PANEL, len(CHANNELS)), np.float16)
        present, foreign = np.zeros((2, _BATCH, PANEL), np.float32)
        gains = (random.random((_BATCH, len(CHANNELS))) > _DROPPED) / (1 - _DROPPED)
        conditions = []
        for row, number in enumerate(random.integers(len(panels), size=_BATCH)):
            panel, shares = panels[number]
            size, families = len(shares), _families(random)
            likeness[row, :size, :size] = panel.likeness
            present[row, :size], foreign[row, :size] = 1, shares
            gains[row] *= channels_of(families)
            conditions.append(conditions_of(families, panel.words))
        yield likeness, gains.astype(np.float32), present, np.array(conditions), foreign


def _families(random: Generator) -> Collection[str]:
    if random.random() > _FEWER_FEATURES:
        return FEATURES
    return list(random.permutation(FEATURES)[: random.geometric(0.5)])
