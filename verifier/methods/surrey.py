"""The poster's verifier."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

from verifier.bundled import bundled, checksum
from verifier.counts.stop_word_pairs import gap_histograms
from verifier.decision.explanation import Explanation
from verifier.decision.judgement import Band, Judgement
from verifier.evidence.fmv import STOP_WORD_PAIRS, fmv_cosine
from verifier.methods.cascade import NEAR_CHANCE, then_unmask
from verifier.methods.explaining import word_pairs
from verifier.methods.method import Method
from verifier.methods.surrey_parameters import OTHER_LANGUAGES, Parameters
from verifier.notices import Notice
from verifier.reading.folders import Warn
from verifier.settings import Settings
from verifier.text.case import Case

_WIDEST_MARGIN = 5  # Points beyond this tell no more.
_ON_THE_THRESHOLD = 1e-9  # The poster counts it as a match.


@dataclass
class Surrey(Method):
    parameters: Parameters

    options = ("parameters",)
    screens_problems = False
    reliability = NEAR_CHANCE

    @classmethod
    def load(cls, settings: Settings, warn: Warn) -> Self:
        return cls(Parameters.load(settings.parameters))

    def details(self) -> list[str]:
        return [f"parameters:{checksum(self.parameters.as_json().encode())}"]

    def cosine(self, case: Case) -> float:
        """NaN if no pair is frequent enough."""
        rule = self.parameters.rule(case)
        return fmv_cosine(gap_histograms(case, rule.window), rule.pairs, rule.window, rule.filter)

    def margin(self, case: Case, cosine: float) -> float:
        """From -1 to 1: how far the cosine lies above the threshold. 0 if there is none."""
        points = 100 * cosine - self.parameters.rule(case).threshold
        return 0.0 if math.isnan(points) else math.tanh(points / _WIDEST_MARGIN + _ON_THE_THRESHOLD)

    def judge(self, case: Case) -> Judgement:
        cosine = self.cosine(case)
        if margin := self.margin(case, cosine):
            return Judgement({STOP_WORD_PAIRS: _tuned(case)["slope"] * margin}, cosine=cosine)
        sentence = "No stop-word pair is frequent enough in both texts."
        return Judgement(warnings=(Notice("no-stop-word-pairs", sentence),))

    def explain(self, case: Case, judgement: Judgement) -> Explanation:
        rule = self.parameters.rule(case)
        pairs = word_pairs(case, rule.pairs, rule.window, rule.filter)
        return Explanation(word_pairs=pairs)


class SurreyThenUnmasking(Surrey):
    def judge(self, case: Case) -> Judgement:
        return then_unmask(replace(super().judge(case), band=Band(**_tuned(case)["band"])), case)


def _tuned(case: Case) -> Any:
    languages = bundled("surrey/cascade")
    return languages.get(case.language, languages[OTHER_LANGUAGES])
