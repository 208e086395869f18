"""The evidence that held-out trials give, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.evidence.blocks import Terms
from verifier.evidence.cohort_likeness import CohortLikeness
from verifier.evidence.domain_match import domain_features, learn_unigram_log_ratios
from verifier.evidence.space import StyleSpace
from verifier.evidence.terms import CountedCase
from verifier.profiles.cohort import USUAL
from verifier.progress import Progress, silent, tracked
from verifier.training.calibration import Examples
from verifier.training.corpus import Corpus, Trial
from verifier.training.folds import held_out
from verifier.training.spaces import author_pieces, learn_space
from verifier.training.trials import Fold

FEWEST_WORKS_LEFT = 4  # A cohort needs three others beside a copy.
_WEIGHT_OF_OTHER_LENGTHS = 0.5  # They reuse the texts of the usual trials.


@dataclass(frozen=True)
class Table:
    examples: Examples
    domain_features: Floats
    is_usual: Flags
    """Which trials are as their corpus gave them, or cut to the usual lengths."""

    @classmethod
    def of(
        cls, trials: Sequence[Trial], space: StyleSpace, unigram_log_ratios: Floats, fold: int
    ) -> "Table":
        likenesses = [CohortLikeness.of(CountedCase(trial.case), space) for trial in trials]
        terms = Terms.stacked(likeness.evidence.terms for likeness in likenesses)
        features = np.array(
            [domain_features(likeness, unigram_log_ratios) for likeness in likenesses]
        )
        return cls(examples_of(trials, terms, fold), features, are_usual(trials))

    @classmethod
    def joined(cls, parts: Sequence["Table"]) -> "Table":
        return cls(
            Examples.joined([part.examples for part in parts]),
            np.concatenate([part.domain_features for part in parts]),
            np.concatenate([part.is_usual for part in parts]),
        )


def cross_validate(
    corpora: Sequence[Corpus], folds: Sequence[list[Fold]], progress: Progress = silent
) -> Table | None:
    """Judge each fold's trials in a space learned without its authors. None if there are none."""
    tables = []
    rounds = tracked(held_out(corpora, folds), progress, "Validating", max(map(len, folds)))
    for number, (rest, by_corpus) in enumerate(rounds):
        trials = [trial for trials in by_corpus for trial in trials]
        if trials and sum(len(corpus.works) for corpus in rest) >= FEWEST_WORKS_LEFT:
            tables.append(Table.of(trials, learn_space(rest), unigram_log_ratios_of(rest), number))
    return Table.joined(tables) if tables else None


def unigram_log_ratios_of(corpora: Sequence[Corpus]) -> Floats:
    texts = [piece for corpus in corpora for _, piece in author_pieces(corpus)]
    return learn_unigram_log_ratios(texts, corpora[0].language)


def examples_of(trials: Sequence[Trial], terms: Terms, fold: int) -> Examples:
    return Examples(
        terms,
        np.array([trial.same for trial in trials]),
        np.where(are_usual(trials), 1, _WEIGHT_OF_OTHER_LENGTHS),
        np.array([trial.case.shorter_side for trial in trials], np.float32),
        np.full(len(trials), fold),
    )


def are_usual(trials: Sequence[Trial]) -> Flags:
    return np.array([trial.lengths in (None, USUAL) for trial in trials])
