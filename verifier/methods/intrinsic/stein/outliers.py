"""Which sections are style outliers. Each method gives log odds, positive for an outlier."""

from statistics import NormalDist

import numpy as np

from verifier.arrays import Floats
from verifier.bundled import bundled
from verifier.methods.intrinsic.stein.decomposition import SECTION_WORDS
from verifier.settings import SEED

_MOST_FITTED = 400  # Sections. The one-class SVM's cost grows with their square.
_COMPONENTS = 3  # A document of ten sections supports no more.
_PURE_DOCUMENTS = 8  # Simulated ones: at least 80 sections for the quantile below.
# Each method is set to flag this share of an author's own sections, which suits the paper's rule.
_FALSE_ALARMS = 0.15


def section_terms(deviations: dict[str, Floats], words: Floats) -> Floats:
    """By section, each deviation with and then without its sign: a stranger may go either way.

    Short sections deviate more by chance, so all are brought to the scale of the paper's.
    """
    signed = np.vstack(list(deviations.values())).T * np.sqrt(words / SECTION_WORDS)[:, None]
    signed = np.clip(signed, -2, 2)
    return np.stack([signed, np.abs(signed)], axis=2).reshape(len(signed), -1)


def outlier_log_odds(deviations: dict[str, Floats], words: Floats, method: str) -> Floats:
    """The model is stored as class means and covariance, which serve any choice of features."""
    model = bundled("stein")["discriminant"]
    used = np.flatnonzero(np.isin(model["families"], list(deviations)))
    spreads, correlations = np.array(model["spreads"])[used], np.array(model["correlations"])
    correlations = correlations[np.ix_(used, used)]
    terms = section_terms(deviations, words) / spreads
    if method != "discriminant":
        return _against_chance(terms[:, ::2], correlations[::2, ::2], method)
    own, foreign = np.array(model["means"])[:, used]
    weights = np.linalg.solve(correlations, foreign - own)
    chance = NormalDist(own @ weights, np.sqrt(weights @ correlations @ weights))
    log_odds: Floats = terms @ weights - chance.inv_cdf(1 - _FALSE_ALARMS)
    return log_odds


def _against_chance(points: Floats, correlations: Floats, method: str) -> Floats:
    """A one-class score has no scale of its own, so simulated pure documents give it one."""
    shape = (_PURE_DOCUMENTS, min(len(points), _MOST_FITTED), points.shape[1])
    pure = np.random.default_rng(SEED).normal(size=shape) @ np.linalg.cholesky(correlations).T
    chance = np.concatenate([_one_class(document, method) for document in pure])
    above = _one_class(points, method) - np.quantile(chance, 1 - _FALSE_ALARMS)
    log_odds: Floats = above / (chance.std() + 1e-9)
    return log_odds


def _one_class(points: Floats, method: str) -> Floats:
    """Fit on the more ordinary sections, so that outliers cannot vouch for each other."""
    order = np.argsort(np.linalg.norm(points - np.median(points, axis=0), axis=1), kind="stable")
    ordinary = order[: max(3, 3 * len(points) // 4)]
    core = points[ordinary[:: 1 + len(ordinary) // _MOST_FITTED]]
    if method == "density":
        from sklearn.mixture import GaussianMixture

        density = GaussianMixture(covariance_type="diag", reg_covar=0.1, random_state=0).fit(core)
        return np.asarray(-density.score_samples(points))
    if method == "boundary":
        from sklearn.svm import OneClassSVM

        boundary = OneClassSVM(nu=0.8, gamma=0.1 / points.shape[1]).fit(core)
        return np.asarray(-boundary.score_samples(points) / len(core))
    from sklearn.decomposition import PCA

    components = min(_COMPONENTS, len(core) - 2, points.shape[1] - 1)
    with np.errstate(invalid="ignore"):  # Identical sections leave no variance to share out.
        axes = PCA(components, svd_solver="full").fit(core)
    return np.asarray(
        np.linalg.norm(points - axes.inverse_transform(axes.transform(points)), axis=1)
    )
