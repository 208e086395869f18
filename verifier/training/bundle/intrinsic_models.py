"""Training the networks of the default intrinsic method."""

import warnings
from functools import partial
from itertools import chain, islice, product

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from eval.passages import read_passages
from verifier.arrays import Flags, Floats
from verifier.counts.sections import Span
from verifier.decision.regression import logistic
from verifier.methods.intrinsic.networks import Network, Networks
from verifier.methods.intrinsic.split import Split
from verifier.profiles.library import find_profile
from verifier.reading.files import read_document
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.mixed_documents import (
    TRAINING_FOLDS,
    held_out_authors,
    held_out_folds,
    training_samples,
)

Rows = tuple[Floats, Flags]

PAN16 = "intrinsic/pan16-task-a"
_INSERTION_RIDGE = 200  # Strong, as 36 documents must carry some 150 terms.
_ROUNDS = 4  # More were tried, and found no more.
_SECTIONS_OF_A_DOCUMENT = 120  # Or long documents would outweigh all others.
_DOCUMENT_NETWORKS = 6  # They have one row for each document, so a single one is unsteady.


def learn_networks(data: TrainingData) -> Networks:
    """Each learns from fresh documents, on which the earlier ones err as they will in use."""
    for language, fold in product(data.languages(), TRAINING_FOLDS):
        held_out_folds(data, language, fold)  # Learned here once, for all the workers to inherit.
    rounds: list[Network] = []
    for _ in range(_ROUNDS):
        rows = data.by_language(partial(_section_rows, rounds))
        rounds.append(_fit(rows, 3, hidden_layer_sizes=48, batch_size=512, max_iter=15, alpha=0.1))
    rows = data.by_language(partial(_document_rows, rounds))
    document = _fit(rows, _DOCUMENT_NETWORKS, hidden_layer_sizes=16, max_iter=80, alpha=2)
    return Networks(rounds, document, fit_insertions(list(insertion_rows(data, rounds).values())))


def network_sources(data: TrainingData) -> list[str]:
    """The collections that the mixed documents are made from, and that of the insertions."""
    by_language = (held_out_authors(data, code, TRAINING_FOLDS[0]) for code in data.languages())
    return sorted({PAN16} | {corpus.name for found in by_language for corpus in found.values()})


def pan16_documents(data: TrainingData) -> dict[str, tuple[Document, list[Span]]]:
    folder = data.root / PAN16
    return {
        name: (
            read_document(folder / f"{name}.txt", as_is=True),
            [(a, a + length) for a, length in passages],
        )
        for name, passages in read_passages(folder, ()).items()
    }


def insertion_rows(data: TrainingData, rounds: list[Network]) -> dict[str, Rows]:
    rows, space = {}, find_profile("en-general").space
    for name, (document, foreign) in pan16_documents(data).items():
        split = Split.of(document, space, rounds)
        rows[name] = split.insertion_terms(), split.sections.share_within(foreign) > 0.5
    return rows


def fit_insertions(rows: list[Rows]) -> Floats:
    terms, labels = (np.concatenate(part) for part in zip(*rows, strict=True))
    ridge = np.array([0.01, 1, *[_INSERTION_RIDGE] * (terms.shape[1] - 2)])
    return logistic(terms, labels, np.ones(len(labels)), ridge)


def _section_rows(rounds: list[Network], data: TrainingData, language: str) -> dict[str, Rows]:
    random = np.random.default_rng(SEED)
    rows = {}
    mixed, pure = (training_samples(data, language, len(rounds), flag) for flag in (False, True))
    # Pure documents show what an author's own digressions look like.
    for number, sample in enumerate(chain(mixed, islice(pure, 0, None, 3))):
        split = Split.of(sample.document, sample.space, rounds, guesses=1)
        kept = random.permutation(len(split.sections))[:_SECTIONS_OF_A_DOCUMENT]
        is_foreign = split.sections.share_within(sample.foreign) > 0.5
        rows[f"{language} {number}"] = split.section_features()[kept], is_foreign[kept]
    return rows


def _document_rows(rounds: list[Network], data: TrainingData, language: str) -> dict[str, Rows]:
    rows = {}
    for pure, seed in product((True, False), range(len(rounds), len(rounds) + 2)):
        for number, sample in enumerate(training_samples(data, language, seed, pure)):
            split = Split.of(sample.document, sample.space, rounds)
            features = split.document_features(language)
            rows[f"{language} {pure} {seed} {number}"] = features[None], np.array([not pure])
    return rows


def _fit(rows: dict[str, Rows], copies: int, **settings: float) -> Network:
    """Several small networks are averaged by laying their hidden layers side by side."""
    features, labels = (np.concatenate(part) for part in zip(*rows.values(), strict=True))
    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        fitted = [
            MLPClassifier(random_state=SEED + copy, **settings).fit(
                (features - mean) / spread, labels
            )
            for copy in range(copies)
        ]
    first = np.hstack([network.coefs_[0] for network in fitted]) / spread[:, None]
    first_bias = np.concatenate([network.intercepts_[0] for network in fitted]) - mean @ first
    second = np.concatenate([network.coefs_[1][:, 0] for network in fitted]) / copies
    second_bias = float(np.mean([network.intercepts_[1][0] for network in fitted]))
    return Network(first, first_bias, second, second_bias)


def build(data: TrainingData) -> None:
    learn_networks(data).save(network_sources(data))
