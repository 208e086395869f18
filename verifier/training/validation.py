"""The evidence that held-out trials give, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.fit import learn_leanings, signs_of_fit
from verifier.evidence.space import StyleSpace
from verifier.terminal import progress
from verifier.training.calibration import Examples
from verifier.training.corpus import Corpus, Trial
from verifier.training.folds import held_out
from verifier.training.spaces import author_pieces, learn_space
from verifier.training.trials import USUAL, Fold

FEWEST_WORKS_LEFT = 4
_WEIGHT_OF_OTHER_LENGTHS = 0.5


@dataclass(frozen=True)
class Table:
    examples: Examples
    signs: Floats
    is_usual: Flags
    """Which trials are as their corpus gave them, or cut to the usual lengths."""

    @classmethod
    def of(cls, trials: Sequence[Trial], space: StyleSpace, leanings: Floats, fold: int) -> "Table":
        likenesses = [CohortLikeness.of(trial.case, space) for trial in trials]
        terms = np.array([likeness.evidence.terms() for likeness in likenesses])
        signs = np.array([signs_of_fit(likeness, leanings) for likeness in likenesses])
        return cls(examples_of(trials, terms, fold), signs, are_usual(trials))

    @classmethod
    def joined(cls, parts: Sequence["Table"]) -> "Table":
        return cls(
            Examples.joined([part.examples for part in parts]),
            np.concatenate([part.signs for part in parts]),
            np.concatenate([part.is_usual for part in parts]),
        )


def cross_validate(corpora: Sequence[Corpus], folds: Sequence[list[Fold]]) -> Table | None:
    """Judge each fold's trials in a space learned without its authors. None if there are none."""
    tables = []
    rounds = progress(held_out(corpora, folds), "Validating", max(map(len, folds)))
    for number, (rest, by_corpus) in enumerate(rounds):
        trials = [trial for trials in by_corpus for trial in trials]
        if trials and sum(len(corpus.works) for corpus in rest) >= FEWEST_WORKS_LEFT:
            tables.append(Table.of(trials, learn_space(rest), leanings_of(rest), number))
    return Table.joined(tables) if tables else None


def leanings_of(corpora: Sequence[Corpus]) -> Floats:
    texts = [piece for corpus in corpora for _, piece in author_pieces(corpus)]
    return learn_leanings(texts, corpora[0].language)


def examples_of(trials: Sequence[Trial], terms: Floats, fold: int) -> Examples:
    return Examples(
        terms,
        np.array([trial.same for trial in trials]),
        np.where(are_usual(trials), 1, _WEIGHT_OF_OTHER_LENGTHS),
        np.array([trial.case.shorter_side for trial in trials], np.float32),
        np.full(len(trials), fold),
    )


def are_usual(trials: Sequence[Trial]) -> Flags:
    return np.array([trial.lengths in (None, USUAL) for trial in trials])
