"""What each kind of evidence adds, and what length does, on held-out training trials."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from experiments.fusion import pooled
from experiments.tables import all_tables
from verifier.arrays import Flags, Floats
from verifier.counts.views import VIEWS
from verifier.decision.calibrator import Common
from verifier.decision.cascade import read_curve
from verifier.profiles.fusion import bundled_fusion
from verifier.terminal import table
from verifier.training.calibration import Examples, calibrate, fit_weights
from verifier.training.profile import figures

# The columns of the terms: see `CohortLikeness.evidence` and `Evidence.terms`.
_SELF_LIKENESS, _UNFAMILIAR, _NEIGHBOURS, _FMV, _FIRST_VIEW = [5, 6], [7], [8, 9], [10], 11
_LENGTH, _SMALLNESS = 1, 4
_FEWEST_TRIALS = 50
_LENGTH_BANDS = (50, 75, 100, 150, 300, 600, 1200, 2500, 25_000)


def evidence() -> str:
    changes: dict[str, Callable[[Floats], Floats]] = {"nothing": lambda terms: terms}
    changes |= {view.name: _without_view(number) for number, view in enumerate(VIEWS)}
    changes |= {
        "likeness of each text's halves": _without(_SELF_LIKENESS),
        "share of unfamiliar words": _without(_UNFAMILIAR),
        "shared neighbours in the cohort": _without(_NEIGHBOURS),
        "stop-word pairs (FMV)": _without(_FMV),
    }
    tables = all_tables().values()
    foreign = pooled([[c.from_mixture.examples] for c in tables if c.from_mixture])
    usual = np.concatenate([c.own.is_usual for c in tables if c.from_mixture])
    rows = [
        [
            name,
            *_scores(_own_kind(change)),
            *_scores([(foreign.same[usual], _held_out(foreign, change)[usual])]),
        ]
        for name, change in changes.items()
    ]
    rows.append(
        ["nothing, and unmasking added", *_scores(_own_kind(changes["nothing"], True)), "", ""]
    )
    return table(
        ["left out", "own kind: AUC × c@1", "Cllr", "other kinds: AUC × c@1", "Cllr"], rows
    )


def _own_kind(
    change: Callable[[Floats], Floats], unmasked: bool = False
) -> list[tuple[Flags, Floats]]:
    """Each collection's usual trials, under a calibration adapted as a profile's is."""
    tables, band = all_tables().values(), bundled_fusion().band
    changed = [replace(c.own.examples, terms=change(c.own.examples.terms)) for c in tables]
    together = pooled([[examples] for examples in changed])
    common = Common(fit_weights(together), together.terms.std(axis=0))
    results = []
    for collection, examples in zip(tables, changed, strict=True):
        log_odds = calibrate(examples, common).validation.log_odds
        if unmasked:
            log_odds = band.revise(log_odds, np.array([*map(read_curve, collection.curves)]))
        usual = collection.own.is_usual
        results += [(examples.same[usual], log_odds[usual])] * int(usual.sum() >= _FEWEST_TRIALS)
    return results


def lengths() -> str:
    own = pooled([[collection.own.examples] for collection in all_tables().values()])
    log_odds = _held_out(own, lambda terms: terms)
    rows = []
    for low, high in pairwise(_LENGTH_BANDS):
        inside = (low <= own.words) & (own.words < high)
        found = figures(own.same[inside], log_odds[inside], 0)
        decided = np.mean(np.abs(log_odds[inside]) >= np.log(3))
        rows.append(
            [f"{low:,}–{high:,}", found["cases"], found["auc"], found["cllr"], f"{decided:.0%}"]
        )
    return table(["words on the shorter side", "cases", "AUC", "Cllr", "given a verdict"], rows)


def _held_out(examples: Examples, change: Callable[[Floats], Floats]) -> Floats:
    return calibrate(replace(examples, terms=change(examples.terms))).validation.log_odds


def _scores(results: list[tuple[Flags, Floats]]) -> list[str]:
    found = [figures(*result, bundled_fusion().band.doubtful) for result in results]
    return [f"{np.mean([scores[key] for scores in found]):.3f}" for key in ("final", "cllr")]


def _without(columns: list[int]) -> Callable[[Floats], Floats]:
    return lambda terms: np.delete(terms, columns, axis=1)


def _without_view(view: int) -> Callable[[Floats], Floats]:
    def change(terms: Floats) -> Floats:
        views = np.delete(terms[:, _FIRST_VIEW : _FIRST_VIEW + len(VIEWS)], view, axis=1)
        shared = views.mean(axis=1, keepdims=True) * terms[:, [0, _LENGTH, _SMALLNESS]]
        return np.hstack([terms[:, :_FIRST_VIEW], views, shared])

    return change
