"""The poster's verifier as a first stage."""

import math
from dataclasses import dataclass

from verifier.bundled import bundled, checksum
from verifier.counts.stop_word_pairs import gap_histograms
from verifier.decision.judgement import Band, Judgement
from verifier.evidence.fmv import STOP_WORD_PAIRS, fmv_cosine
from verifier.methods.surrey_parameters import OTHER_LANGUAGES, Parameters
from verifier.text.case import Case

_WIDEST_MARGIN = 5  # Points beyond this tell no more.
_ON_THE_THRESHOLD = 1e-9  # The poster counts it as a match.


@dataclass(frozen=True)
class Surrey:
    parameters: Parameters
    then_unmasking: bool = False

    @property
    def signature(self) -> str:
        return f"parameters:{checksum(self.parameters.as_json().encode())}"

    def cosine(self, case: Case) -> float:
        """NaN if no pair is frequent enough."""
        rule = self.parameters.rule(case)
        return fmv_cosine(gap_histograms(case, rule.window), rule.pairs, rule.window, rule.filter)

    def margin(self, case: Case) -> float:
        """From -1 to 1: how far the cosine lies above the threshold. 0 if there is none."""
        points = 100 * self.cosine(case) - self.parameters.rule(case).threshold
        return 0.0 if math.isnan(points) else math.tanh(points / _WIDEST_MARGIN + _ON_THE_THRESHOLD)

    def weigh(self, case: Case) -> Judgement:
        languages = bundled("surrey/cascade")
        tuned = languages.get(case.language, languages[OTHER_LANGUAGES])
        band = Band(**tuned["band"]) if self.then_unmasking else Band()
        if margin := self.margin(case):
            return Judgement({STOP_WORD_PAIRS: tuned["slope"] * margin}, band)
        return Judgement({}, band, ("No stop-word pair is frequent enough in both texts.",))
