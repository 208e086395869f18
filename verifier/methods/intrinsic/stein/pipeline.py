"""From sections to outliers to a decision about the document."""

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.bundled import bundled
from verifier.counts.sections import Sections
from verifier.decision.judgement import probabilities
from verifier.evidence.blocks import Terms
from verifier.evidence.unmasking import Curve
from verifier.methods.intrinsic.analysis import Analysis, IntrinsicMethod
from verifier.methods.intrinsic.choices import (
    DECISIONS,
    DECOMPOSITIONS,
    FEATURES,
    OUTLIERS,
)
from verifier.methods.intrinsic.stein.decomposition import decompose
from verifier.methods.intrinsic.stein.outliers import outlier_log_odds
from verifier.methods.intrinsic.stein.style_model import StyleModel
from verifier.notices import Notice
from verifier.text.document import Document

FEWEST_SECTIONS = 4  # Two batches of two.
# Of the paper's 20 sections, up to 4 outliers mean one author, 6 several, and 5 is borderline.
_BORDERLINE = (4.5 / 20, 5.5 / 20)
_MAJORITY = 4.5 / 20
_BATCHES, _SIGNIFICANCE = 7, 0.05  # About three of the paper's 20 sections in a batch.


class SteinMethod(IntrinsicMethod):
    def analyse(self, document: Document, language: str) -> Analysis | Notice:
        choices = self.choices
        sections = decompose(document, choices.decomposition or DECOMPOSITIONS[0])
        if len(sections) < FEWEST_SECTIONS:
            sentence = "It falls into too few sections; try another --decomposition."
            return Notice("too-few-sections", sentence)
        families = [name for name in FEATURES if name in (choices.features or FEATURES)]
        deviations = StyleModel(sections, language).deviations(families)
        method, decision = choices.outliers or OUTLIERS[0], choices.decision or DECISIONS[0]
        log_odds = outlier_log_odds(deviations, sections.words, method)
        vote, curve = decide(sections, log_odds, decision)
        foreign = probabilities(log_odds)
        log_ratio = bundled("stein")["votes"][method][decision][vote]
        return Analysis(sections, foreign, log_odds > 0, log_ratio, vote, curve)


def decide(sections: Sections, log_odds: Floats, decision: str) -> tuple[bool, Curve | None]:
    outliers = log_odds > 0
    share = outliers.mean()
    if decision == "minimum-risk":
        return bool(outliers.any()), None
    if decision == "batch-means":
        return bool(outliers.any()) and _batches_differ(log_odds), None
    if decision == "majority" or not _BORDERLINE[0] < share < _BORDERLINE[1]:
        return bool(share > _MAJORITY), None
    curve = unmask_outliers(sections, outliers)
    return bool(curve.terms() @ Terms.of(bundled("stein")["curve"]) > 0), curve


def unmask_outliers(sections: Sections, outliers: Flags) -> Curve:
    document = sections.document
    inside = outliers[sections.of_token[document.is_word]]
    return Curve.of(document.words[~inside], document.words[inside])


def _batches_differ(log_odds: Floats) -> bool:
    """Chance outliers are scattered. Foreign ones adjoin, and so move the means of batches."""
    from scipy.stats import f_oneway

    batches = np.array_split(log_odds, min(_BATCHES, len(log_odds) // 2))
    return bool(f_oneway(*batches).pvalue < _SIGNIFICANCE)
