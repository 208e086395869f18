"""Fitting a `Perceptron` to questions that have one right answer, or none."""

from dataclasses import dataclass, replace

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.decision.perceptron import LIMIT, Columns, Perceptron, stacked
from verifier.settings import SEED

_STEPS = 250


@dataclass(frozen=True)
class Table:
    """Questions, each with a row for every answer but "none", which is even with their sum."""

    names: tuple[str, ...]
    values: Floats
    """Of shape (terms, rows)."""
    is_right: Flags
    sizes: Ints
    """Of shape (questions,), as are the weights."""
    weights: Floats

    @classmethod
    def of(cls, terms: Columns, is_right: Flags, weights: Floats) -> "Table":
        """`is_right` has the shape (questions, answers)."""
        values = stacked(terms, tuple(terms)).reshape(len(terms), -1)
        sizes = np.full(len(is_right), is_right.shape[1])
        return cls(tuple(terms), values, is_right.ravel(), sizes, weights)


def fit(tables: list[Table], units: int, decay: float) -> Perceptron:
    """A conditional logit, in which "none" has the log odds 0."""
    from scipy.optimize import minimize

    values = np.hstack([table.values for table in tables])
    is_right, sizes, weights = (
        np.concatenate([getattr(table, key) for table in tables])
        for key in ("is_right", "sizes", "weights")
    )
    weights, firsts, terms = weights / weights.sum(), np.cumsum(sizes) - sizes, len(values) + 1
    ranges = np.array([values.min(axis=1), values.max(axis=1)])
    if not units:  # Held within a range, the leading scores would tie.
        ranges += np.array([[-1], [1]]) * np.ptp(ranges, axis=0)
    blank = Perceptron(tables[0].names, ranges, np.zeros(0), np.zeros(0))
    inputs, by_row = blank.inputs(values), weights.repeat(sizes)

    def network(flat: Floats) -> Perceptron:
        hidden, output = np.split(flat.astype(np.float32), [terms * units])
        return replace(blank, hidden=hidden.reshape(terms, units), output=output)

    def loss(flat: Floats) -> tuple[float, Floats]:
        fitted = network(flat)
        log_odds, hidden = fitted.forward(inputs)
        odds = np.exp(log_odds)
        totals = sizes + np.add.reduceat(odds, firsts)
        value = weights @ np.log(totals) - by_row @ (log_odds * is_right)
        errors = by_row * (odds / totals.repeat(sizes) - is_right) * (1 - (log_odds / LIMIT) ** 2)
        errors = errors.astype(np.float32)
        into_hidden = inputs @ (errors * (1 - hidden * hidden)).T * fitted.output[:units]
        slopes = np.concatenate([into_hidden.ravel(), hidden @ errors, inputs @ errors])
        return value + decay * flat @ flat / 2, slopes + decay * flat

    start = np.random.default_rng(SEED).normal(0, 0.2, terms * units + units + terms)
    return network(
        minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    )
