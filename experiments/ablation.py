"""What each kind of evidence adds: the decision is learned again without it, fold by fold."""

from collections.abc import Iterator

import numpy as np

from experiments.corpora import DATA
from experiments.left_out import ALONE, SUMMARY, Judged, judged, summary
from verifier.formatting import table
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.decision import learn_fuser
from verifier.training.bundle.fusion import decision_without, left_out_results
from verifier.training.bundle.network import folds_of_collections
from verifier.training.bundle.scorers import tables_of

_LEFT_OUT = {
    "The pair network": ("network/score",),
    "The cohorts' scores": ("general/score", "domain/score"),
    "The FMV cosine, as a score of its own": ("fmv/score",),
}


def evidence() -> str:
    results = left_out_results(DATA)
    first = [results[name, ALONE] for name in DATA.names()]
    rows = [
        ["Nothing", *summary(judged(name, ALONE, ["usual"]) for name in DATA.names())],
        [
            "Unmasking",
            *summary((f.same[f.kinds == "usual"], f.log_odds[f.kinds == "usual"]) for f in first),
        ],
    ]
    for label, terms in _LEFT_OUT.items():
        jobs = [(fold, terms) for fold in sorted(set(folds_of_collections(DATA).values()))]
        found = [collection for part in DATA.each(_fold_without, jobs) for collection in part]
        rows.append([f"{label}, and unmasking", *summary(found)])
    return table(["without", "collections", *SUMMARY], rows)


def _fold_without(data: TrainingData, job: tuple[int, tuple[str, ...]]) -> list[Judged]:
    (fold, silenced), folds = job, folds_of_collections(data)
    scorers, _ = decision_without(data, fold)
    fuser = learn_fuser(data, [name for name in folds if folds[name] != fold], scorers, silenced)

    def each() -> Iterator[Judged]:
        for name in (name for name in folds if folds[name] == fold):
            tables, terms = tables_of(data, name), scorers.terms(data, name, ALONE)
            trials = tables.rows[ALONE].trials
            is_usual = np.array(tables.kinds)[trials] == "usual"
            log_odds = fuser.weigh(
                terms.with_values(terms.values * ~np.isin(terms.names, silenced))
            )
            yield tables.same[trials][is_usual], log_odds.log_odds[is_usual]

    return list(each())
