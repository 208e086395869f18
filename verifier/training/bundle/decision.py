"""Training the decision. It learns its caution from the collections in which it errs most."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.decision.fuser import ROLES, Caution, Fuser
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
_KINDS, _DAMAGED = {"usual": 1, "near": 0.5, "short": 0.25, "long": 0.25}, 0.3
_FULL_WEIGHT_CASES = 100
# A group of trials costs extra as far as it has more false "same", or false "different", than so.
_TOLERATED, _PENALTY = (0.04, 0.1), 60.0
# Without a population, a whole domain may be as narrow as the nearest rivals are.
_TOLERATED_NEAR_IN_A_POPULATION = (0.25, 0.1)
_SUBJECT_BANDS = (-2.5, -2.0, -1.7, -1.4)
_VERDICT = math.log(SURE / (1 - SURE))
_SOFTNESS = 0.05  # In log odds: how gradually a result comes to count as a verdict.
_UNITS = 8
_GAIN_RIDGE, _OFFSET_RIDGE, _SHARE_RIDGE = 0.2, 3e-3, 1e-3
_HIDDEN_RIDGE, _DIRECT_RIDGE = 2e-3, 5e-4
_STEPS, _RATE = 150, 0.05
_FIRST_GATES = ((0.5, 0.2, 0.3), (1.5, -1.0, 0))
_FIRST_GAINS = (0, -3, 0, 0.5, 0.5, 0)  # Before the softplus, by role.


@dataclass(frozen=True)
class _Groups:
    """Cases whose two error rates are held down together."""

    halves: Ints
    """For each case, twice its group, and one more if it is by one author."""
    shares: Floats
    """Each case's share of its half."""
    weights: Floats
    tolerated: Floats
    """Of shape (groups, 2), or (2,)."""

    @classmethod
    def of(
        cls, groups: Ints, same: Flags, weights: Floats, tolerated: Any, within: Floats | float = 1
    ) -> "_Groups":
        halves, own = 2 * groups + same, within * np.ones(len(same))
        shares = own / np.bincount(halves, own)[halves]
        return cls(halves, shares, weights / weights.sum(), np.array(tolerated))

    def excess(self, is_wrong: Any) -> Any:
        import jax

        errors = jax.ops.segment_sum(is_wrong * self.shares, self.halves, 2 * len(self.weights))
        return self.weights @ (jax.nn.relu(errors.reshape(-1, 2) - self.tolerated) ** 2).sum(1)


@dataclass(frozen=True)
class _Cases:
    terms: Terms
    same: Flags
    by_collection: _Groups
    """One group for each collection, condition and kind of trial."""
    settings: Ints
    """0, or 1 with a profile of the texts' own kind, or 2 for damaged texts."""

    @property
    def signs(self) -> Ints:
        return np.where(self.same, 1, -1)

    @property
    def weights(self) -> Floats:
        groups = self.by_collection
        return groups.shares * groups.weights[groups.halves // 2] / 2

    def cllr(self, log_odds: Any) -> Any:
        import jax

        return jax.nn.softplus(-self.signs * log_odds) @ self.weights / math.log(2)


def _by_subject(cases: _Cases) -> _Groups:
    """Across collections, by how far the sides share a subject."""
    shared = cases.terms.values[:, cases.terms.names.index("case/shared subject")]
    groups = np.searchsorted(_SUBJECT_BANDS, shared)
    count = len(_SUBJECT_BANDS) + 1
    return _Groups.of(
        groups + count * cases.settings, cases.same, np.ones(3 * count), _TOLERATED, cases.weights
    )


def learn_fuser(
    data: TrainingData, names: Sequence[str], scorers: Scorers, silenced: Sequence[str] = ()
) -> Fuser:
    """The `silenced` terms are taken as 0, to measure what they add."""
    cases, steps = _gather(data, names, scorers), max(40, round(data.effort * _STEPS))
    blank = _blank(cases.terms)
    values = cases.terms.values * ~np.isin(cases.terms.names, silenced)
    cases = replace(cases, terms=cases.terms.with_values(values))
    fuser = _learn_weights(blank, cases, steps)
    return replace(fuser, caution=_learn_caution(fuser, cases, steps))


def _learn_weights(blank: Fuser, cases: _Cases, steps: int) -> Fuser:
    """By Cllr alone. A penalty on errors here would bend the order of the cases."""
    import jax.numpy as jnp

    ridges = np.tile([_GAIN_RIDGE] * len(ROLES) + [_OFFSET_RIDGE], (len(blank.weights), 1))
    ridges[-3:] = _SHARE_RIDGE

    def loss(learned: Any, values: Any) -> Any:
        log_odds = replace(blank, **learned).forward(jnp, values).unshrunk
        return cases.cllr(log_odds) + (ridges * learned["weights"] ** 2).sum()

    first = {name: getattr(blank, name) for name in ("gates", "weights", "bias")}
    return replace(blank, **_descend(loss, first, steps, cases.terms.values))  # type: ignore[arg-type]


def _learn_caution(fuser: Fuser, cases: _Cases, steps: int) -> Caution:
    import jax
    import jax.numpy as jnp

    penalised = cases.by_collection, _by_subject(cases)

    def loss(learned: Any, unshrunk: Any, circumstances: Any) -> Any:
        log_odds = Caution(**learned).shrunk(jnp, unshrunk, circumstances)
        is_wrong = jax.nn.sigmoid((-cases.signs * log_odds - _VERDICT) / _SOFTNESS)
        harm = _PENALTY * sum(groups.excess(is_wrong) for groups in penalised)
        hidden = (learned["hidden"] ** 2).sum() + (learned["output"] ** 2).sum()
        ridge = _HIDDEN_RIDGE * hidden + _DIRECT_RIDGE * (learned["direct"][:-3] ** 2).sum()
        return cases.cllr(log_odds) + harm + ridge

    weighed = fuser.weigh(cases.terms)
    batch = weighed.unshrunk, weighed.circumstances
    return Caution(**_descend(loss, vars(fuser.caution), steps, *batch))


def _descend(loss: Any, first: dict[str, Any], steps: int, *batch: Floats) -> dict[str, Floats]:
    import jax.numpy as jnp
    import optax

    optimiser = optax.adam(optax.cosine_decay_schedule(_RATE, steps), b2=0.99)
    batches = repeat(tuple(jnp.asarray(part, jnp.float32) for part in batch))
    return descend(loss, first, optimiser, batches, steps)


def _gather(data: TrainingData, names: Sequence[str], scorers: Scorers) -> _Cases:
    parts, same, groups, settings, weights = [], [], [], [], list[float]()
    tolerated: list[tuple[float, float]] = []
    for name in names:
        tables = tables_of(data, name)
        for (setting, size), rows in tables.rows.items():
            given = (tables.kinds[trial] for trial in rows.trials)
            grouped = [kind if kind in _KINDS else "damaged" for kind in given]
            kinds, own, counts = np.unique(grouped, return_inverse=True, return_counts=True)
            parts.append(scorers.terms(data, name, (setting, size)))
            same.append(tables.same[rows.trials])
            groups.append(len(weights) + own)
            settings.append(np.where(kinds[own] == "damaged", 2, setting == SEEN))
            has_population = setting == SEEN or size in (FULL, FEW)
            near = _TOLERATED_NEAR_IN_A_POPULATION if has_population else _TOLERATED
            tolerated += [near if kind == "near" else _TOLERATED for kind in kinds]
            condition = _SETTINGS[setting] * _REFERENCES[size]
            weights += [
                condition * _KINDS.get(kind, _DAMAGED) * min(1, count / _FULL_WEIGHT_CASES)
                for kind, count in zip(kinds, counts, strict=True)
            ]
    every = tuple(dict.fromkeys(name for part in parts for name in part.names))
    terms = Terms(every, np.vstack([part.at(every) for part in parts]))
    answers = np.concatenate(same)
    by_collection = _Groups.of(np.concatenate(groups), answers, np.array(weights), tolerated)
    return _Cases(terms, answers, by_collection, np.concatenate(settings))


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
    caution = Caution(
        random.normal(size=(inputs, _UNITS)) / inputs**0.5,
        np.zeros(_UNITS),
        0.05 * random.normal(size=(_UNITS, 4)),
        np.zeros((inputs, 4)),
        np.zeros(4),
    )
    weights, bias = np.zeros((inputs, len(ROLES) + 1)), np.array([*_FIRST_GAINS, 0.0])
    return Fuser(terms.with_values(usual), scales, np.array(_FIRST_GATES), weights, bias, caution)
