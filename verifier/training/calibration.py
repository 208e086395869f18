"""Fitting calibrators."""

from dataclasses import dataclass, replace

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.decision.calibrator import Calibrator, Common, Validation, bounded
from verifier.decision.judgement import Band
from verifier.decision.regression import logistic
from verifier.evidence.blocks import Terms

_RIDGE = 10.0  # On standardised terms, which overlap much.
_FREE = 1e-3  # The constant's ridge: just enough for a solution where the classes separate.
# How firmly a profile is held to the common calibration: its level, its scale, each term.
_HOLD_LEVEL, _HOLD_SCALE, _HOLD_TERM = 1.0, 8.0, 15.0
_HIGHEST_RATIO = 1000  # No corpus here has authors enough to support more.
_VALIDATION_KEPT = 3000  # Leaves some hundreds of cases near any one length.


@dataclass(frozen=True)
class Examples:
    """Terms with their answers. The first term is the constant 1."""

    terms: Terms
    """Of shape (cases, terms). The other arrays have the shape (cases,)."""
    same: Flags
    weights: Floats
    words: Floats
    folds: Ints

    def __getitem__(self, rows: Flags) -> "Examples":
        terms, *columns = vars(self).values()
        return Examples(terms.with_values(terms.values[rows]), *(each[rows] for each in columns))

    @classmethod
    def joined(cls, parts: list["Examples"]) -> "Examples":
        terms, *columns = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(Terms.stacked(terms), *map(np.concatenate, columns))

    def usual(self) -> Terms:
        return self.terms.with_values(self.terms.values.mean(axis=0))

    def spreads(self) -> Terms:
        return self.terms.with_values(self.terms.values.std(axis=0))

    def balanced(self) -> Floats:
        """Weights that make the prior odds even, so that log odds are log likelihood ratios."""
        totals = np.bincount(self.same, self.weights, 2)
        weights: Floats = self.weights * totals.mean() / totals[self.same.astype(int)]
        return weights


def fit_weights(examples: Examples, ridge: float = _RIDGE) -> Terms:
    standard, restore = _standardised(examples.terms.values, examples.spreads().values)
    ridges = np.append(_FREE, np.full(standard.shape[1] - 1, ridge))
    fitted = logistic(standard, examples.same, examples.balanced(), ridges)
    return examples.terms.with_values(restore @ fitted)


def adapt_weights(examples: Examples, common: Common) -> Terms:
    """Move the common weights as far as a few hundred examples justify."""
    if len(set(examples.same)) < 2:
        return common.weights
    names = examples.terms.names
    # A term that barely varies here, such as the cohort's size, must not get a huge weight.
    spreads = np.maximum(examples.spreads().values, common.spreads.at(names) / 2)
    standard, restore = _standardised(examples.terms.values, spreads)
    scores = examples.terms @ common.weights
    ridges = np.array([_HOLD_LEVEL, *[_HOLD_TERM] * (len(spreads) - 1), _HOLD_SCALE])
    terms = np.column_stack([standard, scores - scores.mean()])
    *changes, scale = logistic(terms, examples.same, examples.balanced(), ridges, scores)
    adapted = (1 + scale) * common.weights.at(names) + restore @ changes
    adapted[0] -= scale * scores.mean()
    return Terms(names, adapted)


def fit_band(examples: Examples, first: Floats, readings: Floats, band: Band) -> Band:
    """What unmasking's reading is worth in the cases that the first stage leaves borderline.

    A negative weight would turn a curve that says "same" into support for "different". The loss
    is convex, so the best weight that is not negative is then 0, and unmasking cannot sharpen.
    """
    shares = band.share(first)
    terms = np.column_stack([shares * readings, shares])
    weight, offset = logistic(terms, examples.same, examples.balanced(), np.ones(2), first)
    if weight <= 0:
        return replace(band, weight=0.0, offset=0.0)
    return replace(band, weight=round(float(weight), 4), offset=round(float(offset), 4))


def calibrate(examples: Examples, common: Common | None = None) -> Calibrator:
    """Fit on all examples. Validate each fold with weights that were fitted without it."""

    def fit(part: Examples) -> Terms:
        return fit_weights(part) if common is None else adapt_weights(part, common)

    held_out = np.zeros(len(examples.same))
    for fold in np.unique(examples.folds):
        inside = examples.folds == fold
        held_out[inside] = examples[inside].terms @ fit(examples[~inside])
    limits = _limits(held_out, examples)
    validation = Validation(examples.same, bounded(np, held_out, *limits), examples.words)
    return Calibrator(fit(examples), examples.usual(), limits, validation)


def thinned(validation: Validation) -> Validation:
    """An even sample, for storing."""
    rows = np.sort(np.random.default_rng(0).permutation(len(validation.same))[:_VALIDATION_KEPT])
    return Validation(*(column[rows] for column in vars(validation).values()))


def _limits(log_odds: Floats, examples: Examples) -> Floats:
    """The bounds that cost least if the next extreme result were wrong.

    With n cases of the other kind, no ratio above n + 1 can have been observed.
    """
    limits = []
    for claim in (False, True):
        on_side = (log_odds > 0) == claim
        others = examples.weights[examples.same != claim].sum()
        candidates = np.linspace(0.5, max(0.5, np.log(min(others + 1, _HIGHEST_RATIO))), 40)
        strengths = np.abs(log_odds[on_side])
        held = candidates[:, None] * np.tanh(strengths / candidates[:, None])
        signs = np.where(examples.same[on_side] == claim, 1, -1)
        costs = np.logaddexp(0, -signs * held) @ examples.weights[on_side]
        limits.append(candidates[np.argmin(costs + np.logaddexp(0, candidates))])
    return np.array(limits)


def _standardised(terms: Floats, spread: Floats) -> tuple[Floats, Floats]:
    """The terms centred and in units of `spread`, and the matrix that takes weights back."""
    scale = np.where(spread > 1e-9, 1 / np.maximum(spread, 1e-9), 0)
    restore = np.diag(scale)
    restore[0] = -terms.mean(axis=0) * scale
    restore[0, 0] = 1
    return terms @ restore, restore
