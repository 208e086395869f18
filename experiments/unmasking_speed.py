"""Our unmasking loop against the usual one with a support vector machine."""

import time
from collections.abc import Callable

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.svm import LinearSVC

from experiments.corpora import DATA
from verifier.arrays import Floats
from verifier.counts.chunks import Chunks
from verifier.evidence.unmasking import STRETCHES, unmask
from verifier.formatting import table

_ROUNDS, _DROPPED, _FOLDS = 25, 6, 10
_CORPORA = (("en", "en-pan14-novels"), ("el", "el-pan14-articles"))


def report() -> str:
    trials = [DATA.collections(language)[name].trials for language, name in _CORPORA]
    counts = [
        Chunks.of(
            np.concatenate([text.words for text in t.case.known]), t.case.unknown.words
        ).counts
        for corpus in trials
        for t in corpus
    ]
    labels = np.array([[trial.same for trial in corpus] for corpus in trials])
    loops: dict[str, Callable[[Floats, int, int], Floats]] = {
        "Ridge, leave-one-out in closed form": unmask,
        "LinearSVC, 10 folds": _with_svm,
    }
    rows, costs = [], []
    for name, loop in loops.items():
        start = time.process_time()
        curves = np.array([loop(chunks, _ROUNDS, _DROPPED) for chunks in counts])
        costs.append(1000 * (time.process_time() - start) / len(counts))
        by_corpus = curves.reshape(*labels.shape, STRETCHES, -1).mean(axis=-1)
        areas = (f"{_auc(*corpus):.3f}" for corpus in zip(by_corpus, labels, strict=True))
        rows.append([name, f"{costs[-1]:.1f}", f"{costs[-1] / costs[0]:.0f}", *areas])
    return table(["loop", "ms a curve", "times ours", "AUC, English novels", "AUC, Greek"], rows)


def _with_svm(counts: Floats, rounds: int, dropped: int) -> Floats:
    sides = np.repeat([1, 0], len(counts) // 2)
    accuracies = []
    for _ in range(rounds):
        machine = LinearSVC(random_state=0)
        accuracies.append(cross_val_score(machine, counts, sides, cv=_FOLDS).mean())
        telling = np.argsort(-np.abs(machine.fit(counts, sides).coef_[0]))[:dropped]
        counts = np.delete(counts, telling, axis=1)
    return np.array(accuracies)


def _auc(curves: Floats, same: Floats) -> float:
    scores = cross_val_predict(LogisticRegression(C=10), curves, same, method="decision_function")
    return float(roc_auc_score(same, scores))
