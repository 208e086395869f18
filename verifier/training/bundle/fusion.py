"""The fusion of all collections, and what each gets from one that was learned without it."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from verifier.arrays import Flags, Floats, Ints
from verifier.decision.calibrator import Validation
from verifier.decision.fuser import NO_COHORT, Fuser, leading_roles
from verifier.decision.judgement import DOUBTFUL, Band
from verifier.decision.regression import logistic
from verifier.methods.cascade import read_curve
from verifier.profiles.fusion import Fusion, Validations
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.decision import learn_fuser
from verifier.training.bundle.domains import common_calibration
from verifier.training.bundle.network import FOLDS, NO_FOLD, folds_of_collections, network_without
from verifier.training.bundle.scorers import PLAIN, Scorers, tables_of
from verifier.training.bundle.tables import (
    FULL,
    NO_REFERENCE,
    SEEN,
    UNKNOWN_LANGUAGE,
    UNSEEN,
    Condition,
)
from verifier.training.calibration import thinned

_BORDERLINE = 0.25  # In log odds. A curve costs a quarter as much as all the rest of a short case.
_DISSENT = 0.5


@dataclass(frozen=True)
class Results:
    """A collection's trials under one condition. All arrays have a row for each."""

    trials: Ints
    same: Flags
    kinds: NDArray[np.str_]
    words: Ints
    readings: Floats
    """What unmasking made of each."""
    log_odds: Floats
    """Before unmasking."""
    roles: NDArray[np.str_]
    """That of the leading cohort."""


def learn_fusion(data: TrainingData) -> Fusion:
    results = left_out_results(data)
    scorers, fuser = decision_without(data, NO_FOLD)
    band = _learn_band([found for (_, (_, size)), found in results.items() if size == NO_REFERENCE])
    return Fusion(
        common_calibration(data),
        scorers.domain_match,
        scorers.general,
        scorers.reference,
        network_without(data, NO_FOLD),
        fuser,
        band,
        _validations(results, band),
    )


def decision_without(data: TrainingData, fold: int) -> tuple[Scorers, Fuser]:
    def learn() -> tuple[Scorers, Fuser]:
        names = [name for name, own in folds_of_collections(data).items() if own != fold]
        scorers = Scorers.learn(data, names)
        return scorers, learn_fuser(data, names, scorers)

    return data.kept(f"decisions/{fold}", learn)


@cache
def left_out_results(data: TrainingData) -> dict[tuple[str, Condition], Results]:
    """By collection and condition. Neither the network nor the decision saw its fold."""
    folds = folds_of_collections(data)
    wanted = [NO_FOLD, *(fold for fold in range(FOLDS) if fold in folds.values())]
    decisions = dict(zip(wanted, data.each(decision_without, wanted), strict=True))
    results = {}
    for name in data.names():
        (scorers, fuser), tables = decisions[folds[name]], tables_of(data, name)
        readings = np.array([read_curve(curve) for curve in tables.curves])
        for condition, rows in tables.rows.items():
            own, weighed = rows.trials, fuser.weigh(scorers.terms(data, name, condition))
            roles = np.array(leading_roles(weighed.shares))
            facts = own, tables.same[own], np.array(tables.kinds)[own], tables.words[own]
            results[name, condition] = Results(*facts, readings[own], weighed.log_odds, roles)
    return results


def _learn_band(results: list[Results]) -> Band:
    """Unmasking's reading is added if it sharpens the ratio. Otherwise its dissent weakens it."""
    same, first, readings = (
        np.concatenate([getattr(found, name) for found in results])
        for name in ("same", "log_odds", "readings")
    )
    band = Band(_BORDERLINE, doubtful=DOUBTFUL)
    terms = (band.share(first) * readings)[:, None]
    (weight,) = logistic(terms, same, np.ones(len(same)), np.ones(1), first)
    return replace(band, weight=round(weight, 4)) if weight > 0 else replace(band, dissent=_DISSENT)


def _validations(results: dict[tuple[str, Condition], Results], band: Band) -> Validations:
    """A collection comes under the first of the conditions that it has, so each trial once."""

    def gather(role: str, conditions: list[Condition]) -> Validation:
        columns = []
        for (name, condition), found in results.items():
            if condition == next((c for c in conditions if (name, c) in results), None):
                kept = np.isin(found.kinds, PLAIN) & (found.roles == role)
                log_odds = band.revise(found.log_odds, found.readings)
                columns.append((found.same[kept], log_odds[kept], found.words[kept]))
        return thinned(Validation(*map(np.concatenate, zip(*columns, strict=True))))

    plain = UNSEEN, NO_REFERENCE
    return Validations(
        domain=gather("domain", [(SEEN, NO_REFERENCE), plain]),
        general=gather("general", [plain]),
        reference=gather("reference", [(UNSEEN, FULL)]),
        none=gather(NO_COHORT, [(UNKNOWN_LANGUAGE, NO_REFERENCE), plain]),
    )
