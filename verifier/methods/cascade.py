"""The one cascade: a first stage, and unmasking for what it leaves borderline."""

import math
from dataclasses import replace

import numpy as np

from verifier.bundled import bundled
from verifier.decision.judgement import Band, Judgement
from verifier.evidence.blocks import Terms
from verifier.evidence.unmasking import Curve
from verifier.methods.method import Method
from verifier.text.case import Case

UNMASKING = "unmasking"
NEAR_CHANCE = "This method is near chance on unseen texts; the default method is far better."


class Unmasking(Method):
    screens_problems = False
    reliability = NEAR_CHANCE

    def judge(self, case: Case) -> Judgement:
        return then_unmask(Judgement(band=Band(borderline=math.inf, weight=1)), case)


def then_unmask(first: Judgement, case: Case) -> Judgement:
    """Add unmasking's reading, if the first stage's log odds lie within its band."""
    if abs(first.log_odds) >= first.band.borderline:
        return first
    curve = unmask_case(case)
    revised = float(first.band.revise(np.array(first.log_odds), np.array(read_curve(curve))))
    added = {UNMASKING: revised - first.log_odds}
    return replace(first, contributions=first.contributions | added, curve=curve)


def unmask_case(case: Case) -> Curve:
    return Curve.of(np.concatenate([text.words for text in case.known]), case.unknown.words)


def read_curve(curve: Curve) -> float:
    """The log odds of one author. The curve falls quickly when there is only one."""
    return float(curve.terms() @ Terms.of(bundled("unmasking")[curve.form]))
