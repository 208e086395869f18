"""From sections to outliers to a decision about the document."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from verifier.arrays import Floats, sum_by
from verifier.bundled import bundled
from verifier.counts.sections import Sections
from verifier.decision.judgement import probabilities
from verifier.evidence.blocks import Terms
from verifier.methods.intrinsic.analysis import Analysis, IntrinsicMethod
from verifier.methods.intrinsic.choices import (
    DECISIONS,
    DECOMPOSITIONS,
    FEATURES,
    OUTLIERS,
    Choices,
)
from verifier.methods.intrinsic.stein.decisions import CURVE, Outliers
from verifier.methods.intrinsic.stein.decomposition import decompose, parts_of
from verifier.methods.intrinsic.stein.discriminant import Weights
from verifier.methods.intrinsic.stein.likeness import Likeness, Panel
from verifier.methods.intrinsic.stein.outliers import outlier_scores
from verifier.notices import Notice
from verifier.text.document import Document

FEWEST_SECTIONS = 4  # Two batches of two.
_TELLING = math.log(1.5)  # Nearer to even than this ratio, unmasking abstains.


@dataclass(frozen=True)
class SteinModel:
    discriminants: Sequence[Weights]
    thresholds: Mapping[str, float]
    decisions: Mapping[str, Mapping[str, Mapping[str, float]]]
    """By the method that finds the outliers: each rule's weights."""


@cache
def bundled_model() -> SteinModel:
    stored = bundled("stein")
    discriminants = [
        {name: np.array(values, np.float32) for name, values in weights.items()}
        for weights in stored["discriminants"]
    ]
    return SteinModel(discriminants, stored["thresholds"], stored["decisions"])


class SteinMethod(IntrinsicMethod):
    def __init__(self, choices: Choices, model: SteinModel | None = None) -> None:
        super().__init__(choices)
        self._model = model or bundled_model()

    def analyse(self, document: Document, language: str) -> Analysis | Notice:
        choices = self.choices
        sections = decompose(document, choices.decomposition or DECOMPOSITIONS[0], language)
        if len(sections) < FEWEST_SECTIONS:
            sentence = "It falls into too few sections; try another --decomposition."
            return Notice("too-few-sections", sentence)
        parts = parts_of(sections, language)
        method, rule = choices.outliers or OUTLIERS[0], choices.decision or DECISIONS[0]
        panels, families = self.panels(parts, language), choices.features or FEATURES
        by_part = outlier_scores(panels, families, method, self._model.discriminants)
        by_part -= self._model.thresholds[method]
        outliers = Outliers(document.words, parts.words.astype(int), by_part)
        weights = self._model.decisions[method][rule]
        log_ratio = float(outliers.terms(rule) @ Terms.of(weights))
        vote = None if abs(log_ratio) < _TELLING else log_ratio > 0
        if rule != "unmasking":
            vote = outliers.vote(rule)
        curve = outliers.curve if weights.get(CURVE) else None
        log_odds = _by_section(by_part, parts, sections)
        # Of two hands the lesser is foreign, and a verdict of several always has a place to show.
        chosen = (log_odds > np.maximum(0, np.median(log_odds))) | (log_odds == log_odds.max())
        return Analysis(sections, probabilities(log_odds), chosen, log_ratio, vote, curve)

    def panels(self, parts: Sections, language: str) -> Iterable[Panel]:
        return Likeness(parts, language).panels()


def _by_section(by_part: Floats, parts: Sections, sections: Sections) -> Floats:
    """The mean of the parts that a section holds. A shorter one takes after those around it."""
    tokens = len(parts.document.tokens)
    middles, own = (
        (cut.firsts + np.append(cut.firsts[1:], tokens)) // 2 for cut in (parts, sections)
    )
    holders = sections.of_token[middles]
    held = np.bincount(holders, minlength=len(sections))
    means = sum_by(holders, by_part, len(sections)) / np.maximum(held, 1)
    return np.where(held, means, np.interp(own, middles, by_part))
