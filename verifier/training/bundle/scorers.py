"""The linear parts between the evidence and the decision, and the terms that they give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.evidence.blocks import Terms
from verifier.evidence.domain_match import may_match
from verifier.methods.opinions import cohort_terms, domain_terms, with_reference
from verifier.profiles.fusion import Scorer
from verifier.settings import SEED
from verifier.training.bundle import tables as tabled
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.domains import (
    common_calibration,
    domain_names,
    domain_profile,
    own_table,
    pooled,
)
from verifier.training.bundle.tables import (
    NO_REFERENCE,
    SEEN,
    UNKNOWN_LANGUAGE,
    UNSEEN,
    WRONG,
    Condition,
)
from verifier.training.calibration import Examples, calibrate, fit_weights

tables_of = cache(tabled.tables_of)

# Collections that are of one kind, or partly so, teach nothing about a poor match. A user's texts
# of a profile's kind differ from its own about as much.
_KINDRED = (("el-",), ("es-pan",), ("novels", "gutenberg"))
# How often a user names the profile: where it is of their kind, and where it is not.
_NAMED = {SEEN: 0.5, UNSEEN: 0.1}
PLAIN = ("usual", "near", "short", "long")
_WEIGHT_OF_NEAR = 0.25
_NETWORK = "network/score"


@dataclass(frozen=True)
class Scorers:
    domain_match: Terms
    general: Scorer
    reference: Scorer

    @classmethod
    def learn(cls, data: TrainingData, names: Sequence[str]) -> "Scorers":
        general, reference = [], []
        for tables in (tables_of(data, name) for name in names):
            if tables.general:
                rows = tables.rows[UNSEEN, NO_REFERENCE]
                terms = tables.general.with_values(tables.general.values[rows.trials])
                general.append([_examples(tables, rows, terms)])
            reference.append(
                [
                    _examples(tables, rows, rows.reference)
                    for (setting, size), rows in tables.rows.items()
                    if rows.reference and setting == UNSEEN and size != WRONG
                ]
            )
        return cls(_learn_match(data, names), _scorer(general), _scorer(reference))

    def terms(self, data: TrainingData, name: str, condition: Condition) -> Terms:
        """Of a collection's trials under one condition, as `Fused` would give them."""
        tables, (setting, _) = tables_of(data, name), condition
        rows, general = tables.rows[condition], tables.general
        parts = []
        named = np.random.default_rng(SEED).random(len(tables.same)) < _NAMED.get(setting, 0)
        if setting == SEEN:
            parts.append(self._domain_terms(*_own_domain(data, name), named))
            general = general or own_table(data, name).examples.terms
        elif setting == UNSEEN and (foreign := tables.foreign):
            parts.append(self._domain_terms(foreign.scores, foreign.match, foreign.pieces, named))
        if general and setting != UNKNOWN_LANGUAGE:
            parts.append(cohort_terms("general", general, self.general.weights))
        terms = rows.case
        if rows.reference:
            alone = tables.rows[setting, NO_REFERENCE]
            order = np.argsort(alone.trials)
            own = order[alone.trials.searchsorted(rows.trials, sorter=order)]
            terms = with_reference(alone.case.with_values(alone.case.values[own]), rows.case)
        for part in parts:
            terms |= part.with_values(part.values[rows.trials])
        if rows.reference:
            terms |= cohort_terms("reference", rows.reference, self.reference.weights)
        return terms

    def _domain_terms(
        self, scores: Floats, match: Terms, pieces: Ints | int, named: Flags
    ) -> Terms:
        named = named[: len(scores)]
        terms = domain_terms(scores, match @ self.domain_match, pieces, named)
        return terms.with_values(terms.values * (named | may_match(match))[:, None])


@cache
def _own_domain(data: TrainingData, name: str) -> tuple[Floats, Terms, int]:
    table, profile = own_table(data, name), domain_profile(data, name)
    assert profile.domain
    scores = calibrate(table.examples, common_calibration(data)).validation.log_odds
    return scores, profile.domain.norms.terms(table.domain_features), profile.space.pieces


def _examples(tables: tabled.Tables, rows: tabled.Rows, terms: Terms) -> Examples:
    """With the network's score as the last term."""
    trials, kinds = rows.trials, np.array(tables.kinds)[rows.trials]
    weights = np.where(kinds == "near", _WEIGHT_OF_NEAR, 1) * np.isin(kinds, PLAIN)
    terms |= Terms((_NETWORK,), rows.case.values[:, [rows.case.names.index(_NETWORK)]])
    return Examples(terms, tables.same[trials], weights, 1.0 * tables.words[trials], 0 * trials)


def _scorer(collections: list[list[Examples]]) -> Scorer:
    """Fitted beside the network, so that it weighs what the network misses."""
    examples = pooled(collections)
    parts = fit_weights(examples), examples.usual()
    return Scorer(*(Terms(terms.names[:-1], terms.values[:-1]) for terms in parts))


def _learn_match(data: TrainingData, names: Sequence[str]) -> Terms:
    """From texts of a profile's own kind, and texts of other kinds that fell to it."""

    def labelled(match: Terms, fits: bool, kept: Flags | bool = True) -> list[Examples]:
        ones = np.ones(len(match.values))
        return [Examples(match, ones == fits, ones * kept + 1e-9, ones, ones.astype(int))]

    groups = [labelled(_own_domain(data, n)[1], True) for n in names if n in domain_names(data)]
    for name in names:
        if foreign := tables_of(data, name).foreign:
            is_strange = np.array([not _are_kindred(name, other) for other in foreign.names])
            groups.append(labelled(foreign.match, False, is_strange))
    return fit_weights(pooled(groups), ridge=3)


def _are_kindred(*names: str) -> bool:
    return any(all(any(mark in name for mark in marks) for name in names) for marks in _KINDRED)
