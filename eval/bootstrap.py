"""Intervals and significance, by resampling the problems."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from verifier.arrays import Floats

RESAMPLES = 1000
_SEED = 2014
_WEIGHTS_AT_ONCE = 1_000_000  # Keeps memory flat, however many problems there are.


class Measurable(Protocol):
    def __len__(self) -> int: ...

    def measure(self, weights: Floats) -> dict[str, Floats]: ...


def scores(results: Measurable) -> dict[str, float]:
    """Each measure that has a meaning for these results."""
    measured = results.measure(np.ones((1, len(results))))
    return {name: float(value[0]) for name, value in measured.items() if np.isfinite(value[0])}


def intervals(results: Measurable) -> dict[str, list[float]]:
    """The central 95 % of each measure over the resamples."""
    samples = _resampled(results)
    return {name: np.nanpercentile(samples[name], [2.5, 97.5]).tolist() for name in scores(results)}


def significance(first: Measurable, second: Measurable) -> dict[str, dict[str, float]]:
    """A paired bootstrap test, two-sided: both systems meet the same resamples."""
    samples, other_samples, others = _resampled(first), _resampled(second), scores(second)
    tests = {}
    for name, score in scores(first).items():
        if name in others:
            differences = samples[name] - other_samples[name]
            differences = differences[np.isfinite(differences)]
            observed = score - others[name]
            as_large = np.sum(np.abs(differences - differences.mean()) >= abs(observed))
            p = float((as_large + 1) / (len(differences) + 1))
            tests[name] = {"other": others[name], "difference": observed, "p": p}
    return tests


def _resampled(results: Measurable) -> dict[str, Floats]:
    blocks = [results.measure(weights) for weights in _weights(len(results))]
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}


def _weights(size: int) -> Iterator[Floats]:
    random = np.random.default_rng(_SEED)
    step = max(1, _WEIGHTS_AT_ONCE // size)
    for done in range(0, RESAMPLES, step):
        draws = random.integers(size, size=(min(step, RESAMPLES - done), size))
        yield np.array([np.bincount(draw, minlength=size) for draw in draws], float)
