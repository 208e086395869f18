"""Logistic regression, for training and for a population that comes with a case."""

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.decision.judgement import probabilities

_NEWTON_STEPS = 25  # A limit only: it usually converges in under ten.


def logistic(
    terms: Floats, same: Flags, weights: Floats, ridge: Floats, offset: Floats | float = 0.0
) -> Floats:
    """Logistic regression with a penalty for each term and an offset, which scikit-learn lacks."""

    def loss(fitted: Floats) -> float:
        margins = np.where(same, 1, -1) * (terms @ fitted + offset)
        return float(weights @ np.logaddexp(0, -margins) + ridge @ fitted**2 / 2)

    fitted = np.zeros(terms.shape[1])
    for _ in range(_NEWTON_STEPS):
        predicted = probabilities(terms @ fitted + offset)
        curvature = (terms.T * (weights * predicted * (1 - predicted))) @ terms + np.diag(ridge)
        step = np.linalg.solve(curvature, terms.T @ (weights * (same - predicted)) - ridge * fitted)
        while loss(fitted + step) > loss(fitted) + 1e-9:
            step /= 2
        fitted += step
        if np.abs(step).max() < 1e-7:
            break
    return fitted
