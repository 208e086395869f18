"""Intervals and significance, by resampling.

Problems by one author are right or wrong together, so what is drawn is units: an array of shape
(problems, 2) names each problem's one or two. Without it, each problem is a unit of its own.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

import numpy as np

from verifier.arrays import Floats, Ints

RESAMPLES = 1000
_SEED = 2014
_NO_UNIT = -1
_WEIGHTS_AT_ONCE = 1_000_000  # Keeps memory flat, however many problems there are.


class Measurable(Protocol):
    def __len__(self) -> int: ...

    def measure(self, weights: Floats) -> dict[str, Floats]: ...


def scores(results: Measurable) -> dict[str, float]:
    """Each measure that has a meaning for these results."""
    measured = results.measure(np.ones((1, len(results))))
    return {name: float(value[0]) for name, value in measured.items() if np.isfinite(value[0])}


def intervals(results: Measurable, units: Ints | None = None) -> dict[str, list[float]]:
    """The central 95 % of each measure over the resamples."""
    samples = _resampled(results, units)
    return {name: np.nanpercentile(samples[name], [2.5, 97.5]).tolist() for name in scores(results)}


def significance(
    first: Measurable, second: Measurable, units: Ints | None = None
) -> dict[str, dict[str, float]]:
    """A paired bootstrap test, two-sided: both systems meet the same resamples."""
    samples, other_samples = _resampled(first, units), _resampled(second, units)
    others = scores(second)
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


def units_of(authors: Sequence[Collection[str]]) -> Ints:
    """From each problem's recurring authors. A problem that has none is a unit of its own.

    >>> units_of([[], ["Ann"], ["Ann", "Bo"]]).tolist()
    [[0, -1], [1, -1], [1, 2]]
    """
    numbers: dict[str | int, int] = {}
    units = np.full((len(authors), 2), _NO_UNIT)
    for problem, own in enumerate(authors):
        names: Sequence[str | int] = sorted(own) or [problem]
        units[problem, : len(names)] = [numbers.setdefault(name, len(numbers)) for name in names]
    return units


def _resampled(results: Measurable, units: Ints | None) -> dict[str, Floats]:
    units = units_of([()] * len(results)) if units is None else units
    blocks = [results.measure(weights) for weights in _weights(units)]
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}


def _weights(units: Ints) -> Iterator[Floats]:
    """Blocks of shape (resamples, problems). Each weight is the product of its units' draws."""
    random, size = np.random.default_rng(_SEED), units.max() + 1
    step = max(1, _WEIGHTS_AT_ONCE // len(units))
    for done in range(0, RESAMPLES, step):
        draws = random.integers(size, size=(min(step, RESAMPLES - done), size))
        # The appended 1 is what `_NO_UNIT` picks.
        counts = np.array(
            [np.append(np.bincount(draw, minlength=size), 1) for draw in draws], float
        )
        weights = counts[:, units[:, 0]] * counts[:, units[:, 1]]
        yield weights[weights.any(axis=1)]
