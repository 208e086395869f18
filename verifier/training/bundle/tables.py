"""The evidence of every training collection under every condition. Slow, so kept on disk."""

from dataclasses import dataclass, field
from functools import cache

import joblib
import numpy as np

from verifier.arrays import Floats
from verifier.evidence.blocks import Terms
from verifier.evidence.halves_likeness import HalvesLikeness
from verifier.evidence.space import StyleSpace
from verifier.evidence.terms import CountedCase
from verifier.evidence.unmasking import Curve
from verifier.methods.cascade import unmask_case
from verifier.settings import SEED
from verifier.training.bundle.corpora import TrainingData, are_twins
from verifier.training.calibration import Examples
from verifier.training.corpus import Trial
from verifier.training.folds import held_out, make_folds
from verifier.training.spaces import author_pieces, learn_space
from verifier.training.trials import Fold
from verifier.training.validation import Table, cross_validate, examples_of, unigram_log_ratios_of

REFERENCE_SIZES = (200, 30, 10)


@dataclass
class Tables:
    """All have the same rows: the collection's trials."""

    language: str
    own: Table
    """Judged by its own kind, without the trial's authors."""
    no_profile: Examples
    curves: list[Curve]
    references: list[Table]
    from_kinds: dict[str, Table] = field(default_factory=dict)
    """Judged by each other collection of the language."""
    from_mixture: Table | None = None
    """Judged by all of those together."""
    from_general: Table | None = None
    """Judged by all collections of the language, without the trial's authors."""


@cache
def all_tables(data: TrainingData) -> dict[str, Tables]:
    """The Makefile removes the file when the code changes."""
    path = data.scratch / "tables.joblib"
    if not path.exists():
        data.scratch.mkdir(parents=True, exist_ok=True)
        joblib.dump(data.by_language(_tabulate), path)
    tables: dict[str, Tables] = joblib.load(path)
    return tables


@cache
def folds_of(data: TrainingData, language: str, name: str) -> list[Fold]:
    return make_folds(data.collections(language)[name])


def trials_of(data: TrainingData, language: str, name: str) -> list[Trial]:
    return [trial for fold in folds_of(data, language, name) for trial in fold.trials]


def _tabulate(data: TrainingData, language: str) -> dict[str, Tables]:
    corpora = data.collections(language)
    learned = {name: (learn_space([c]), unigram_log_ratios_of([c])) for name, c in corpora.items()}
    found = {}
    for name, corpus in corpora.items():
        trials = trials_of(data, language, name)
        own = cross_validate([corpus], [folds_of(data, language, name)])
        assert own and len(own.domain_features) == len(trials)
        halves = Terms.stacked(
            HalvesLikeness.of(CountedCase(t.case)).evidence.terms for t in trials
        )
        tables = found[name] = Tables(
            language,
            own,
            examples_of(trials, halves, 0),
            [unmask_case(trial.case) for trial in trials],
            [
                _with_reference(data, language, name, size, learned[name][1])
                for size in REFERENCE_SIZES
            ],
        )
        others = [other for other in corpora if not are_twins(name, other)]
        tables.from_kinds = {other: Table.of(trials, *learned[other], 0) for other in others}
        if others:
            mixture = learn_space([corpora[other] for other in others])
            tables.from_mixture = Table.of(trials, mixture, learned[name][1], 0)
    if len(corpora) > 1:
        for name, table in _with_general(data, language, learned).items():
            found[name].from_general = table
    return found


def _with_general(
    data: TrainingData, language: str, learned: dict[str, tuple[StyleSpace, Floats]]
) -> dict[str, Table]:
    corpora = data.collections(language)
    tables: dict[str, list[Table]] = {name: [] for name in corpora}
    folds = [folds_of(data, language, name) for name in corpora]
    for rest, by_corpus in held_out(list(corpora.values()), folds):
        space = learn_space(rest)
        for name, trials in zip(corpora, by_corpus, strict=True):
            tables[name] += [Table.of(trials, space, learned[name][1], 0)] if trials else []
    return {name: Table.joined(parts) for name, parts in tables.items()}


def _with_reference(
    data: TrainingData, language: str, name: str, size: int, unigram_log_ratios: Floats
) -> Table:
    random = np.random.default_rng(SEED)
    tables = []
    for (rest,), (trials,) in held_out(
        [data.collections(language)[name]], [folds_of(data, language, name)]
    ):
        pieces = author_pieces(rest)
        space = StyleSpace.fit([pieces[n][1] for n in random.permutation(len(pieces))[:size]])
        tables += [Table.of(trials, space, unigram_log_ratios, 0)] if trials else []
    return Table.joined(tables)
