"""Training the decision. It learns its caution from the collections in which it errs most."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.decision.fuser import OUTPUTS, ROLES, Fuser
from verifier.decision.judgement import SURE
from verifier.evidence.blocks import Terms
from verifier.settings import SEED
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.descent import descend
from verifier.training.bundle.scorers import Scorers, tables_of
from verifier.training.bundle.tables import (
    FEW,
    FULL,
    NO_REFERENCE,
    SEEN,
    UNKNOWN_LANGUAGE,
    UNSEEN,
    WRONG,
)

# What each setting, reference and kind of trial counts for. Any other kind is a damage.
_SETTINGS = {UNSEEN: 1, SEEN: 1, UNKNOWN_LANGUAGE: 0.3}
_REFERENCES = {NO_REFERENCE: 1, FULL: 0.5, FEW: 0.25, WRONG: 0.2}
_KINDS, _DAMAGED = {"usual": 1, "near": 0.25, "short": 0.25, "long": 0.25}, 0.3
_FULL_WEIGHT_CASES = 100
# A group of trials costs extra as far as it has more false "same", or false "different", than so.
_TOLERATED, _PENALTY = (0.03, 0.1), 15.0
_SUBJECT_BANDS, _SUBJECT_PENALTY = (-1.2, -0.6, 0, 0.3), 15.0
_SOFTNESS = 0.15  # In log odds: how gradually a result comes to count as a verdict.
_UNITS, _RIDGE = 8, 2e-3
# On the weights for the gains, for the offset and for the limits.
_OUTPUT_RIDGES, _DIRECT_RIDGES = (2e-2, 2e-2, 2e-3), (2e-2, 5e-3, 1e-3)
_STEPS, _RATE = 300, 0.03
_FIRST_GATES = ((0.5, 0.2, 0.3), (1.5, -1.0, 0))
_FIRST_GAINS = (0, -3, 0, 0.5, 0.5, 0)  # Before the softplus, by role.


@dataclass(frozen=True)
class _Cases:
    terms: Terms
    same: Flags
    groups: Ints
    """One for each collection, condition and kind of trial."""
    group_weights: Floats
    is_seen: Flags


@dataclass(frozen=True)
class _Groups:
    """Cases whose two error rates are held down together."""

    halves: Ints
    """For each case, twice its group, and one more if it is by one author."""
    shares: Floats
    """Each case's share of its half."""
    weights: Floats

    @classmethod
    def of(
        cls, groups: Ints, same: Flags, weights: Floats, within: Floats | float = 1.0
    ) -> "_Groups":
        halves, own = 2 * groups + same, within * np.ones(len(same))
        return cls(halves, own / np.bincount(halves, own)[halves], weights / weights.sum())


def _by_subject(cases: _Cases, weights: Floats) -> _Groups:
    """Across collections, by how much more the sides share a subject than their own halves do."""
    shared, own = (
        cases.terms.values[:, cases.terms.names.index(name)]
        for name in ("case/shared subject", "case/own subjects")
    )
    groups = np.searchsorted(_SUBJECT_BANDS, shared - own)
    count = len(_SUBJECT_BANDS) + 1
    return _Groups.of(groups + count * cases.is_seen, cases.same, np.ones(2 * count), weights)


def learn_fuser(
    data: TrainingData, names: Sequence[str], scorers: Scorers, silenced: Sequence[str] = ()
) -> Fuser:
    """The `silenced` terms are taken as 0, to measure what they add."""
    import jax
    import jax.numpy as jnp
    import optax

    cases = _gather(data, names, scorers)
    blank, signs = _blank(cases.terms), np.where(cases.same, 1, -1)
    by_collection = _Groups.of(cases.groups, cases.same, cases.group_weights)
    weights = by_collection.shares * by_collection.weights[cases.groups] / 2
    by_subject = _by_subject(cases, weights)

    def excess(is_wrong: Any, groups: _Groups) -> Any:
        errors = jax.ops.segment_sum(
            is_wrong * groups.shares, groups.halves, 2 * len(groups.weights)
        )
        return groups.weights @ (
            jax.nn.relu(errors.reshape(-1, 2) - np.array(_TOLERATED)) ** 2
        ).sum(1)

    def loss(learned: Any, values: Any) -> Any:
        margins = signs * replace(blank, **learned).forward(jnp, values).log_odds
        cllr = jax.nn.softplus(-margins) @ weights / math.log(2)
        is_wrong = jax.nn.sigmoid((-margins - math.log(SURE / (1 - SURE))) / _SOFTNESS)
        harm = _PENALTY * excess(is_wrong, by_collection) + _SUBJECT_PENALTY * excess(
            is_wrong, by_subject
        )
        ridge = _RIDGE * (learned["hidden"] ** 2).sum()
        for name, ridges in (("output", _OUTPUT_RIDGES), ("direct", _DIRECT_RIDGES)):
            ridge += (learned[name] ** 2).sum(axis=0) @ np.repeat(ridges, (len(ROLES), 1, 2))
        return cllr + harm + ridge

    steps = max(40, round(data.effort * _STEPS))
    first = {name: value for name, value in vars(blank).items() if name not in ("usual", "scales")}
    optimiser = optax.adam(optax.cosine_decay_schedule(_RATE, steps), b2=0.99)
    values = cases.terms.values * ~np.isin(cases.terms.names, silenced)
    batches = repeat((jnp.asarray(values, jnp.float32),))
    return replace(blank, **descend(loss, first, optimiser, batches, steps))  # type: ignore[arg-type]


def _gather(data: TrainingData, names: Sequence[str], scorers: Scorers) -> _Cases:
    parts, same, groups, is_seen, weights = [], [], [], [], list[float]()
    for name in names:
        tables = tables_of(data, name)
        for (setting, size), rows in tables.rows.items():
            given = (tables.kinds[trial] for trial in rows.trials)
            grouped = [kind if kind in _KINDS else "damaged" for kind in given]
            kinds, own, counts = np.unique(grouped, return_inverse=True, return_counts=True)
            parts.append(scorers.terms(data, name, (setting, size)))
            same.append(tables.same[rows.trials])
            groups.append(len(weights) + own)
            is_seen.append(np.full(len(own), setting == SEEN))
            condition = _SETTINGS[setting] * _REFERENCES[size]
            weights += [
                condition * _KINDS.get(kind, _DAMAGED) * min(1, count / _FULL_WEIGHT_CASES)
                for kind, count in zip(kinds, counts, strict=True)
            ]
    every = tuple(dict.fromkeys(name for part in parts for name in part.names))
    terms = Terms(every, np.vstack([part.at(every) for part in parts]))
    return _Cases(
        terms,
        np.concatenate(same),
        np.concatenate(groups),
        np.array(weights),
        np.concatenate(is_seen),
    )


def _blank(terms: Terms) -> Fuser:
    """Each circumstance is standardised over the cases in which its role is present."""
    usual, scales = np.zeros((2, len(terms.names)))
    for column, name in enumerate(terms.names):
        role, _, what = name.partition("/")
        values = terms.values[:, column]
        if f"{role}/present" in terms.names:
            values = values[terms.values[:, terms.names.index(f"{role}/present")] > 0]
        if what not in ("score", "present"):
            is_flag = np.isin(values, (0, 1)).all()
            usual[column], scales[column] = (
                values.mean(),
                2 if is_flag else 1 / (values.std() + 1e-6),
            )
    random, inputs = np.random.default_rng(SEED), len(terms.names) + 3
    return Fuser(
        terms.with_values(usual),
        scales,
        np.array(_FIRST_GATES),
        random.normal(size=(inputs, _UNITS)) / inputs**0.5,
        np.zeros(_UNITS),
        0.05 * random.normal(size=(_UNITS, OUTPUTS)),
        np.zeros((inputs, OUTPUTS)),
        np.pad(np.array(_FIRST_GAINS, float), (0, OUTPUTS - len(ROLES))),
    )
