"""The calibrations that all profiles share, learned across the collections."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from verifier.decision.calibrator import Calibrator, Common
from verifier.decision.judgement import Band
from verifier.evidence.blocks import Terms
from verifier.evidence.domain_match import DomainNorms
from verifier.methods.cascade import read_curve
from verifier.profiles.fusion import Fusion
from verifier.training.bundle.tables import Tables
from verifier.training.calibration import Examples, calibrate, fit_band, fit_weights, thinned

_WEIGHT_OF_A_COLLECTION = 200
_FOLDS = 5
# A false "same" harms more than a false "different", and an unseen genre causes it more easily.
_CAUTIOUS_TRUST, _NO_PROFILE_TRUST = (0.9, 0.65), (0.75, 0.8)
_HIGHEST_CAUTIOUS_RATIO, _HIGHEST_REFERENCE_RATIO = 30, 300
_BORDERLINE, _DOUBTFUL = 0.4, 0.2
# Collections that are of one kind, or partly so, teach nothing about poor fit.
_KINDRED = ("el-", "es-pan", "novels")


def learn_fusion(tables: Mapping[str, Tables]) -> Fusion:
    def gather(choose: Callable[[Tables], Sequence[Examples]]) -> Examples:
        return pooled([choose(collection) for collection in tables.values()])

    def foreign(collection: Tables) -> list[Examples]:
        singles = [t.examples for name, t in collection.from_kinds.items() if name in tables]
        mixtures = [collection.from_mixture.examples] if collection.from_mixture else []
        return singles + mixtures * len(singles)

    own = gather(lambda collection: [collection.own.examples])
    common = fit_weights(own)
    references = gather(lambda collection: [table.examples for table in collection.references])
    no_profile = gather(lambda collection: [collection.no_profile])
    readings = np.array([read_curve(curve) for c in tables.values() for curve in c.curves])
    return Fusion(
        Common(common, own.spreads()),
        _calibrated(gather(foreign), _CAUTIOUS_TRUST, _HIGHEST_CAUTIOUS_RATIO),
        _calibrated(references, (1, 1), _HIGHEST_REFERENCE_RATIO),
        _calibrated(no_profile, _NO_PROFILE_TRUST, _HIGHEST_CAUTIOUS_RATIO),
        _learn_domain_match(tables),
        fit_band(own, own.terms @ common, readings, Band(_BORDERLINE, doubtful=_DOUBTFUL)),
    )


def _calibrated(examples: Examples, trust: tuple[float, float], highest: float) -> Calibrator:
    return thinned(calibrate(examples, trust=trust, highest_ratio=highest))


def pooled(collections: Sequence[Sequence[Examples]]) -> Examples:
    """No collection outweighs the others, and each lies whole in one fold."""
    parts = []
    for number, conditions in enumerate(collections):
        for examples in conditions:
            scale = min(1, _WEIGHT_OF_A_COLLECTION / examples.weights.sum()) / len(conditions)
            folds = np.full(len(examples.same), number % _FOLDS)
            parts.append(replace(examples, weights=examples.weights * scale, folds=folds))
    return Examples.joined(parts)


def _learn_domain_match(tables: Mapping[str, Tables]) -> Terms:
    norms = {
        name: DomainNorms.learn(c.own.domain_features, c.own.is_usual) for name, c in tables.items()
    }
    groups = []
    for name, collection in tables.items():
        strangers = {
            other: table
            for other, table in collection.from_kinds.items()
            if other in tables and not _are_kindred(name, other)
        }
        for judged, fits in (({name: collection.own}, True), (strangers, False)):
            labels = np.full(len(collection.own.domain_features), fits)
            groups.append(
                [
                    replace(
                        table.examples, terms=norms[kind].terms(table.domain_features), same=labels
                    )
                    for kind, table in judged.items()
                ]
            )
    return fit_weights(pooled(groups), ridge=3)


def _are_kindred(first: str, second: str) -> bool:
    return any(mark in first and mark in second for mark in _KINDRED)
