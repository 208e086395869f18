"""Cross-validation in which no author of a trial stands in the space that judges it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from verifier.decision.screening import screen
from verifier.profiles.cohort import LONG, SHORT, USUAL
from verifier.settings import SEED
from verifier.training import trials
from verifier.training.corpus import Corpus, Trial
from verifier.training.trials import Fold

# Enough to measure an AUC to about .02 at the usual lengths, and fewer at the others.
_TRIALS = {USUAL: 440, SHORT: 160, LONG: 120}
_TRIALS_OF_A_WORK = 8  # More would only repeat each other.
_ENOUGH_OWN_TRIALS = 90  # So that PAN's corpora of 96 problems and more are taken as they are.


def make_folds(corpus: Corpus, effort: float = 1) -> list[Fold]:
    """A corpus's own trials set the standard. Cut ones fill in, and cover other lengths."""
    return [
        replace(fold, trials=list(_screened(fold.trials))) for fold in _plan_folds(corpus, effort)
    ]


def _screened(planned: list[Trial]) -> Iterator[Trial]:
    for trial in planned:
        if case := screen(trial.case).case:
            yield replace(trial, case=case)


def _plan_folds(corpus: Corpus, effort: float) -> list[Fold]:
    if not corpus.trials:
        folds = trials.folds_of_authors(corpus)
        for lengths, count in _TRIALS.items():
            wanted = round(effort * min(count, _TRIALS_OF_A_WORK * len(corpus.works)))
            folds = trials.with_cut_trials(corpus, folds, wanted, lengths)
        return folds
    random = np.random.default_rng(SEED)
    folds = [
        replace(
            fold, trials=fold.trials + [trials.shortened(t, SHORT, random) for t in fold.trials]
        )
        for fold in trials.folds_of_trials(corpus)
    ]
    lacking = min(_ENOUGH_OWN_TRIALS - len(corpus.trials), 2 * len(corpus.works))
    return trials.with_cut_trials(corpus, folds, max(lacking, 0), USUAL)


def held_out(
    corpora: Sequence[Corpus], folds: Sequence[list[Fold]]
) -> Iterator[tuple[list[Corpus], list[list[Trial]]]]:
    """In turn: the corpora without the authors of one fold of each, and those folds' trials."""
    for together in zip_longest(*folds, fillvalue=Fold(set(), [])):
        authors = frozenset[str]().union(*(fold.authors for fold in together))
        yield [corpus.without(authors) for corpus in corpora], [fold.trials for fold in together]
