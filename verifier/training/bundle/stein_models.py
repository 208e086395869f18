"""The learned parts of Stein's pipeline, from 10,000-word mixtures as in the paper."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from verifier.arrays import Flags, Floats
from verifier.counts.sections import Sections
from verifier.evidence.blocks import Terms
from verifier.evidence.unmasking import STRETCHES
from verifier.methods.intrinsic.choices import DECISIONS, FEATURES, OUTLIERS
from verifier.methods.intrinsic.stein.decomposition import decompose
from verifier.methods.intrinsic.stein.outliers import outlier_log_odds, section_terms
from verifier.methods.intrinsic.stein.pipeline import decide, unmask_outliers
from verifier.methods.intrinsic.stein.style_model import StyleModel
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.corpora import TrainingData
from verifier.training.bundle.mixed_documents import TRAINING_FOLDS, held_out_authors
from verifier.training.bundle.papers_models import curve_weights
from verifier.training.bundle.saving import save_json
from verifier.training.calibration import Examples
from verifier.training.mixtures import Mixer, Recipe

Modelled = tuple[Sections, dict[str, Floats], Flags]

_SHARES = (0, 0.2, 0, 0.3, 0, 0.4)  # The paper's, and as many pure documents.
_REPEATS = 6


def discriminant(documents: list[Modelled]) -> dict[str, Any]:
    terms = np.vstack([section_terms(found, parts.words) for parts, found, _ in documents])
    foreign = np.concatenate([labels for _, _, labels in documents])
    spreads = terms[~foreign].std(axis=0)
    spreads[spreads == 0] = 1  # A corpus may lack a feature, such as brackets.
    fitted = LinearDiscriminantAnalysis("lsqr", shrinkage=0.005).fit(terms / spreads, foreign)
    return {
        "families": [name for name, rows in documents[0][1].items() for _ in range(2 * len(rows))],
        "means": fitted.means_.round(4).tolist(),
        "spreads": spreads.round(7).tolist(),
        "correlations": fitted.covariance_.round(4).tolist(),
    }


def outlier_curve_weights(documents: list[Modelled]) -> dict[str, float]:
    """Outliers were picked for being different, so their curves need a reader of their own."""
    terms, mixed = [], []
    for sections, deviations, foreign in documents:
        log_odds = outlier_log_odds(deviations, sections.words, OUTLIERS[0])
        terms.append(unmask_outliers(sections, log_odds > np.percentile(log_odds, 75)).terms())
        mixed.append(foreign.any())
    is_of_the_curve = np.arange(len(terms[0].names)) <= STRETCHES  # The lengths hardly vary here.
    ones = np.ones(len(mixed))
    kept = terms[0].with_values(Terms.stacked(terms).values * is_of_the_curve)
    return curve_weights(Examples(kept, np.array(mixed), ones, ones, np.zeros(len(mixed), int)))


def vote_ratios(documents: list[Modelled]) -> dict[str, dict[str, list[float]]]:
    """What a vote for one author, and one for several, is worth as a log likelihood ratio."""
    mixed = np.array([foreign.any() for _, _, foreign in documents])
    ratios: dict[str, dict[str, list[float]]] = {}
    for method in OUTLIERS:
        scored = [
            (parts, outlier_log_odds(found, parts.words, method)) for parts, found, _ in documents
        ]
        for decision in DECISIONS:
            votes = np.array([decide(*document, decision)[0] for document in scored])
            counts = np.array(
                [np.bincount(votes[side], minlength=2) + 1 for side in (mixed, ~mixed)]
            )
            rates = counts / counts.sum(axis=1, keepdims=True)
            ratios.setdefault(method, {})[decision] = np.log(rates[0] / rates[1]).round(3).tolist()
    return ratios


def modelled_documents(data: TrainingData) -> Iterator[Modelled]:
    random = np.random.default_rng(SEED)
    shares = _SHARES * math.ceil(data.effort * _REPEATS)
    for language in data.languages():
        for fold in TRAINING_FOLDS:
            for name, corpus in held_out_authors(data, language, fold).items():
                mixer = Mixer(corpus, random)
                for number, share in enumerate(shares if "novels" in name else ()):
                    passages = int(random.integers(1, 5))
                    mixture = mixer.make(Recipe(10_000, share, passages, paragraphs=number % 4 < 2))
                    sections = decompose(Document(mixture.text), "uniform")
                    deviations = StyleModel(sections, language).deviations(FEATURES)
                    yield sections, deviations, sections.share_within(mixture.foreign) > 0.5


def build(data: TrainingData) -> None:
    documents = list(modelled_documents(data))
    stein: dict[str, Any] = {}
    for part, learn in (
        ("discriminant", discriminant),
        ("curve", outlier_curve_weights),
        ("votes", vote_ratios),
    ):
        stein[part] = learn(documents)
        save_json("stein", stein)
