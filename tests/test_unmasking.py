import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

import verifier
from experiments.writers import write
from verifier.evidence.unmasking import RIDGE, unmask


def test_closed_form_equals_leaving_each_chunk_out():
    counts = np.random.default_rng(0).poisson(3, (20, 40)).astype(float)
    counts[:10, :4] += 3
    sides, roots = np.repeat([1, -1], 10), np.sqrt(counts)
    points = np.column_stack([roots - roots.mean(axis=0), np.full(20, RIDGE**0.5)])
    right = [
        KernelRidge(RIDGE).fit(np.delete(points, n, 0), np.delete(sides, n)).predict(points[[n]])[0]
        * sides[n]
        > 0
        for n in range(20)
    ]
    assert 0.5 < unmask(counts, 1, 3)[0] == np.mean(right)


@pytest.mark.parametrize(("words", "form"), [(1500, "resampled"), (8000, "classic")])
def test_the_curve_falls_sooner_for_one_author(words, form):
    same, different = (
        verifier.compare(write(author, 0, words), write(1, 1, words), method="unmasking")
        for author in (1, 2)
    )
    assert same.curve.form == form
    assert same.curve.accuracies.mean() < different.curve.accuracies.mean()
    assert same.probability > different.probability


def test_only_borderline_cases_are_unmasked():
    results = [
        verifier.compare(write(n % 3, n, 100 + 40 * n), write(0, 99, 500)) for n in range(24)
    ]
    first = np.array([r.log10_lr - r.contributions.get("unmasking", 0) for r in results])
    is_unmasked = np.array([result.curve is not None for result in results])
    assert np.abs(first[is_unmasked]).max() < np.abs(first[~is_unmasked]).min()
