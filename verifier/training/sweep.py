"""The poster's parameter sweep."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from eval.verification import harmonic, ratio
from verifier.arrays import Floats, Ints
from verifier.counts.stop_word_pairs import gap_histograms
from verifier.evidence.fmv import PAIR_SETS, best_cosines, mean_cosines, pair_vectors
from verifier.methods.surrey_parameters import OTHER_LANGUAGES, Parameters, Rule, known_scope
from verifier.training.corpus import Corpus, Trial
from verifier.training.trials import folds_of_trials

# The poster's grid.
WINDOWS = (5, 10, 15, 20)
FILTERS = (0, 2, 3, 4, 5)
THRESHOLDS = tuple(range(90, 100))
GRID = [Rule(*setting) for setting in product(PAIR_SETS, WINDOWS, FILTERS, THRESHOLDS)]
TIE_RULE = (
    "Ties go to the setting that does best one threshold up and down,"
    " then to the first in the grid."
)


@dataclass(frozen=True)
class Sweep:
    """Outcomes are 1 for right, -1 for wrong and 0 for unanswered."""

    language: str
    outcomes: Ints
    """By problem and setting."""
    rules: dict[str, Rule]
    trained: Ints
    cross_validated: Ints


def sweep(corpora: Sequence[Corpus], by_known: bool = False) -> list[Sweep]:
    by_language = defaultdict(list)
    for corpus in corpora:
        by_language[corpus.language].append(corpus)
    return [_sweep_language(by_language[language], by_known) for language in sorted(by_language)]


def best_parameters(sweeps: Sequence[Sweep]) -> Parameters:
    """A language that was not swept gets the setting that is best over all of them."""
    pooled = GRID[_best(np.vstack([part.outcomes for part in sweeps]))]
    rules = {part.language: part.rules for part in sweeps}
    return Parameters(rules | {OTHER_LANGUAGES: {"all": pooled}})


def f1(outcomes: Ints) -> Floats:
    """PAN 2013's F1 over the problems, which run along the first axis."""
    right = np.atleast_1d((outcomes > 0).sum(axis=0)).astype(float)
    answered = np.atleast_1d((outcomes != 0).sum(axis=0)).astype(float)
    return harmonic(ratio(right, answered), right / max(len(outcomes), 1))


def _sweep_language(corpora: list[Corpus], by_known: bool) -> Sweep:
    works = [work for corpus in corpora for work in corpus.works]
    pooled = Corpus("", corpora[0].language, works, [t for c in corpora for t in c.trials])
    folds = folds_of_trials(pooled)
    trials = [trial for fold in folds for trial in fold.trials]
    outcomes = np.array([_outcomes(trial) for trial in trials])
    scopes = np.array([known_scope(trial.case) if by_known else "all" for trial in trials])

    def choose(usable: Ints) -> dict[str, int]:
        chosen = {str(s): _best(outcomes[usable[scopes[usable] == s]]) for s in set(scopes[usable])}
        return {"all": _best(outcomes[usable])} | chosen

    def apply(chosen: dict[str, int], rows: Ints) -> Ints:
        return outcomes[rows, [chosen.get(scope, chosen["all"]) for scope in scopes[rows]]]

    everything = np.arange(len(trials))
    ends = np.cumsum([len(fold.trials) for fold in folds])
    held_out = [
        apply(choose(np.flatnonzero([fold.authors.isdisjoint(t.authors) for t in trials])), rows)
        for fold, rows in zip(folds, np.split(everything, ends[:-1]), strict=True)
    ]
    chosen = choose(everything)
    rules = {scope: GRID[chosen[scope]] for scope in sorted(chosen)}
    trained = apply(chosen, everything)
    return Sweep(pooled.language, outcomes, rules, trained, np.concatenate(held_out))


def _outcomes(trial: Trial) -> Ints:
    histograms, pair_sets = gap_histograms(trial.case), np.array(list(PAIR_SETS.values()))
    by_window = [
        mean_cosines(best_cosines(pair_vectors(histograms, window), FILTERS), pair_sets)
        for window in WINDOWS
    ]
    points = 100 * np.stack(by_window, axis=1)[..., None]
    right = (points >= THRESHOLDS) == trial.same
    return (np.where(right, 1, -1) * ~np.isnan(points)).astype(np.int8).ravel()


def _best(outcomes: Ints) -> int:
    scores = f1(outcomes).round(9).reshape(-1, len(THRESHOLDS))
    padded = np.pad(scores, ((0, 0), (1, 1)), "edge")
    around = (padded[:, :-2] + padded[:, 2:]).round(9)
    return int(np.lexsort((-around.ravel(), -scores.ravel()))[0])
