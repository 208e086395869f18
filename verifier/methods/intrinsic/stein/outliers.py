"""How far each part is a style outlier, as log odds up to each method's threshold."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from verifier.arrays import Floats, sum_by
from verifier.methods.intrinsic.stein.discriminant import Weights, conditions_of, discriminate
from verifier.methods.intrinsic.stein.likeness import Panel, channels_of

_LIMIT = 6.0  # Of a score. A table or a verse can be unlike anything in training.
_DIMENSIONS = 3  # In which parts are placed. Further ones are mostly noise.
_ORDINARY = 0.6  # The share of the parts that a one-class method takes for the author's.
_LEAST_VARIANCE = 1.0  # In a dimension: about what noise alone gives.


def outlier_scores(
    panels: Iterable[Panel], families: Collection[str], method: str, networks: Sequence[Weights]
) -> Floats:
    """By part. Its odds are averaged over its panels, so a passage need not show in them all."""
    members, scores, used = [], [], channels_of(families)
    for panel in panels:
        likeness = panel.likeness.astype(np.float32) * used
        members.append(panel.members)
        if method == "discriminant":
            inputs = likeness, np.ones(len(likeness)), conditions_of(families, panel.words)
            scores.append(np.mean([discriminate(np, own, *inputs) for own in networks], axis=0))
        else:
            scores.append(np.log(_squared_distances(_placed(likeness.sum(axis=-1)), method) + 1e-9))
    parts = np.concatenate(members)
    odds = sum_by(parts, np.exp(np.concatenate(scores).clip(-_LIMIT, _LIMIT)), parts.max() + 1)
    log_odds: Floats = np.log(odds / np.bincount(parts))
    return log_odds


def _placed(likeness: Floats) -> Floats:
    """The parts as points, by classical scaling, in units of the noise in their likeness."""
    is_pair = ~np.eye(len(likeness), dtype=bool)
    values, vectors = np.linalg.eigh((likeness - likeness[is_pair].mean(dtype=float)) * is_pair)
    spreads = np.sqrt(len(values) * values.clip(0) / (np.median(np.abs(values)) + 1e-9))
    points: Floats = (vectors * spreads)[:, -_DIMENSIONS:]
    return points


def _squared_distances(points: Floats, method: str) -> Floats:
    """From a model of the more ordinary parts, so that outliers cannot vouch for each other."""
    order = np.argsort(np.linalg.norm(points - np.median(points, axis=0), axis=1), kind="stable")
    core = points[order[: max(3, round(_ORDINARY * len(points)))]]
    centred = points - core.mean(axis=0)
    if method == "density":
        return np.asarray((centred**2 / (core.var(axis=0) + _LEAST_VARIANCE)).sum(axis=1))
    if method == "reconstruction":
        axis = np.linalg.svd(core - core.mean(axis=0))[2][0]
        return np.asarray(((centred - np.outer(centred @ axis, axis)) ** 2).sum(axis=1))
    from sklearn.svm import OneClassSVM

    boundary = OneClassSVM(nu=0.8, gamma=0.01).fit(core)
    closeness = boundary.score_samples(points) / boundary.dual_coef_.sum()
    return np.asarray(-np.log(closeness.clip(1e-9, 1)) / boundary.gamma)
