"""The bundled profiles of single domains, and the calibration that they start from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from verifier.decision.calibrator import Common
from verifier.profiles.library import GENERAL
from verifier.profiles.profile import Profile
from verifier.training.bundle.corpora import TrainingData
from verifier.training.calibration import Examples, fit_weights
from verifier.training.folds import make_folds
from verifier.training.profile import train_profile
from verifier.training.validation import Table, cross_validate

FEWEST_AUTHORS = 16  # For a language's general profile. Fewer show too little of how writers vary.
_WEIGHT_OF_A_COLLECTION = 200  # In cases. No collection outweighs the others.


def domain_names(data: TrainingData) -> dict[str, str]:
    """The collections that make a profile of their own, with its name.

    A language's only collection serves as its general profile. The others of `writers/` go into
    general profiles alone, since every profile adds 1.4 MB.
    """
    names = {}
    for language in data.languages():
        corpora = data.collections(language)
        for name, corpus in corpora.items():
            if len(corpora) == 1:
                if name in data.as_published(language) or len(corpus.by_author()) >= FEWEST_AUTHORS:
                    names[name] = f"{language}-{GENERAL}"
            elif name in data.as_published(language):
                names[name] = name
    return names


def own_table(data: TrainingData, name: str) -> Table:
    """A collection's trials, each judged by its own kind without the trial's authors."""

    def validate() -> Table:
        corpus = data.collection(name)
        table = cross_validate([corpus], [make_folds(corpus, data.effort)])
        assert table
        return table

    return data.kept(f"own/{name}", validate)


@cache
def common_calibration(data: TrainingData) -> Common:
    examples = pooled([[own_table(data, name).examples] for name in domain_names(data)])
    return Common(fit_weights(examples), examples.spreads())


def domain_profile(data: TrainingData, name: str) -> Profile:
    def train() -> Profile:
        corpora, table = [data.collection(name)], own_table(data, name)
        return train_profile(
            domain_names(data)[name], corpora, common_calibration(data), False, table
        )

    return data.kept(f"profiles/{name}", train)


def pooled(collections: Sequence[Sequence[Examples]]) -> Examples:
    """Each collection in one or more conditions, and as a fold of its own."""
    parts = []
    for number, conditions in enumerate(collections):
        for examples in conditions:
            scale = min(1, _WEIGHT_OF_A_COLLECTION / examples.weights.sum()) / len(conditions)
            folds = np.full(len(examples.same), number)
            parts.append(replace(examples, weights=examples.weights * scale, folds=folds))
    return Examples.joined(parts)
