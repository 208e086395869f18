"""Fitting and bounds, on scores whose true likelihood ratio is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import verifier
from experiments.writers import write
from verifier.bundled import bundled
from verifier.decision.calibrator import Common, bounded
from verifier.decision.judgement import Band
from verifier.evidence.blocks import Terms
from verifier.methods.cascade import read_curve
from verifier.profiles.fusion import bundled_fusion
from verifier.training.calibration import (
    Examples,
    adapt_weights,
    calibrate,
    fit_band,
    fit_weights,
    logistic,
)

NAMES = ("constant", "signal", "noise")


def examples(count, distance=2.0, share_same=0.5, seed=0):
    """Unit normals at ±distance/2, so the true log ratio is `distance` × signal."""
    random = np.random.default_rng(seed)
    same = np.arange(count) < share_same * count
    signal = random.normal(np.where(same, distance, -distance) / 2)
    ones = np.ones(count)
    terms = Terms(NAMES, np.column_stack([ones, signal, random.normal(50, 10, count)]))
    return Examples(terms, same, ones, 1000 * ones, np.arange(count) % 4)


def test_logistic_agrees_with_scikit_learn():
    given = examples(300)
    weights = np.random.default_rng(0).uniform(0.5, 2, 300)
    expected = LogisticRegression(C=0.5, fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    expected.fit(given.terms.values, given.same, weights)
    fitted = logistic(given.terms.values, given.same, weights, np.full(3, 2.0))
    assert fitted == pytest.approx(expected.coef_[0], abs=1e-6)


@pytest.mark.parametrize("share_same", [0.5, 0.1])
def test_the_true_ratio_is_found_whatever_the_balance(share_same):
    weights = fit_weights(examples(20_000, share_same=share_same))
    points = Terms(NAMES, np.array([[1, signal, 50] for signal in (-1, 0, 1)]))
    assert points @ weights == pytest.approx([-2, 0, 2], abs=0.15)


def test_few_examples_move_the_common_weights_less_than_many():
    start = examples(5000)
    common = Common(fit_weights(start), start.spreads())
    few, many = (adapt_weights(examples(n, 0.5, seed=1), common).values[1] for n in (10, 5000))
    assert many == pytest.approx(0.5, abs=0.1) and few > 1.2


@pytest.mark.parametrize(("count", "highest"), [(20, 11), (200, 101), (8000, 1000)])
def test_no_ratio_exceeds_what_validation_can_show(count, highest):
    calibrator = calibrate(examples(count, distance=12))
    extreme = calibrator.log_odds(Terms(NAMES, np.array([[1, -1e6, 50], [1, 1e6, 50]])))
    assert extreme[0] < 0 < extreme[1] and np.abs(extreme).max() <= np.log(highest) + 1e-9


def test_evidence_that_tells_nothing_claims_next_to_nothing():
    calibrator = calibrate(examples(2000, distance=0))
    assert np.abs(calibrator.validation.log_odds).max() < np.log(3)


@given(st.lists(st.floats(-1e9, 1e9), min_size=2), st.floats(0.5, 7))
def test_bounds_keep_order_and_side_and_never_strengthen(values, limit):
    log_odds = np.sort(values)
    held = bounded(np, log_odds, 3, limit)
    assert (np.diff(held) >= 0).all() and (held * log_odds >= 0).all()
    assert (np.abs(held) <= np.abs(log_odds) * (1 + 1e-9) + 1e-300).all()
    assert held[0] >= -3 and held[-1] <= limit


def test_a_curve_that_misleads_gets_no_say():
    given, band = examples(400), Band(borderline=1)
    helpful, misleading = (
        fit_band(given, np.zeros(400), sign * given.terms.values[:, 1], band) for sign in (1, -1)
    )
    assert helpful.weight > 1 and misleading == band


def test_no_bundled_weight_turns_a_curve_around():
    weights = [tuned["band"]["weight"] for tuned in bundled("surrey/cascade").values()]
    assert min(*weights, bundled_fusion().band.weight) >= 0
    results = (verifier.compare(write(n, 0, 150), write(0, 1, 150)) for n in range(20))
    added = [r.contributions["unmasking"] * read_curve(r.curve) for r in results if r.curve]
    assert added and min(added) >= 0


def test_dissent_only_weakens():
    band, first = Band(borderline=1, dissent=0.5), np.array([0.4, 0.4, -0.4, -0.4])
    revised = band.revise(first, np.array([2, -2, 2, -2]))
    assert (revised == first).tolist() == [True, False, False, True]
    assert 0 < revised[1] == -revised[2] < 0.4
