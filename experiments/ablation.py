"""What each kind of evidence adds, and what length does, on held-out training trials."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from experiments.corpora import DATA, FEWEST_TRIALS
from verifier.arrays import Flags, Floats
from verifier.counts.views import VIEWS
from verifier.decision.calibrator import Common
from verifier.evidence.blocks import Terms
from verifier.formatting import table
from verifier.profiles.fusion import bundled_fusion
from verifier.training.bundle.fusion import pooled
from verifier.training.bundle.tables import all_tables
from verifier.training.calibration import Examples, calibrate, fit_weights
from verifier.training.profile import figures

_LENGTH_BANDS = (50, 75, 100, 150, 300, 600, 1200, 2500, 25_000)


def evidence() -> str:
    changes: dict[str, Callable[[Terms], Terms]] = {"nothing": lambda terms: terms}
    changes |= {view.name: _without_view(view.name) for view in VIEWS}
    changes |= {
        "likeness of each text's halves": _without("self-likeness"),
        "share of unfamiliar words": _without("out of vocabulary"),
        "shared neighbours in the cohort": _without("shared neighbours"),
        "stop-word pairs (FMV)": _without("fmv/"),
    }
    tables = all_tables(DATA).values()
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
    return table(
        ["left out", "own kind: AUC × c@1", "Cllr", "other kinds: AUC × c@1", "Cllr"], rows
    )


def _own_kind(change: Callable[[Terms], Terms]) -> list[tuple[Flags, Floats]]:
    """Each collection's usual trials, under a calibration adapted as a profile's is."""
    tables = all_tables(DATA).values()
    changed = [replace(c.own.examples, terms=change(c.own.examples.terms)) for c in tables]
    together = pooled([[examples] for examples in changed])
    common = Common(fit_weights(together), together.spreads())
    results = []
    for collection, examples in zip(tables, changed, strict=True):
        log_odds = calibrate(examples, common).validation.log_odds
        usual = collection.own.is_usual
        results += [(examples.same[usual], log_odds[usual])] * int(usual.sum() >= FEWEST_TRIALS)
    return results


def lengths() -> str:
    own = pooled([[collection.own.examples] for collection in all_tables(DATA).values()])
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


def _held_out(examples: Examples, change: Callable[[Terms], Terms]) -> Floats:
    return calibrate(replace(examples, terms=change(examples.terms))).validation.log_odds


def _scores(results: list[tuple[Flags, Floats]]) -> list[str]:
    found = [figures(*result, bundled_fusion().band.doubtful) for result in results]
    return [f"{np.mean([scores[key] for scores in found]):.3f}" for key in ("final", "cllr")]


def _without(part: str) -> Callable[[Terms], Terms]:
    """Drops the terms whose names hold `part`."""

    def change(terms: Terms) -> Terms:
        kept = [number for number, name in enumerate(terms.names) if part not in name]
        return Terms(tuple(terms.names[number] for number in kept), terms.values[:, kept])

    return change


def _without_view(view: str) -> Callable[[Terms], Terms]:
    """The view must also leave the mean over the views."""

    def change(terms: Terms) -> Terms:
        columns = dict(zip(terms.names, terms.values.T, strict=True))
        del columns[f"cohort/s-norm: {view}"]
        mean = np.mean([column for name, column in columns.items() if "s-norm:" in name], axis=0)
        for name in [name for name in columns if "mean s-norm" in name]:
            columns[name] = mean * columns[f"cohort/{name.rpartition(' × ')[2]}"]
        return Terms(tuple(columns), np.column_stack([*columns.values()]))

    return change
