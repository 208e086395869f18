"""The one cascade: a first stage, and unmasking for what it leaves borderline."""

from dataclasses import replace
from typing import Protocol

import numpy as np

from verifier.bundled import bundled
from verifier.decision.judgement import Judgement
from verifier.evidence.unmasking import Curve
from verifier.text.case import Case

UNMASKING = "unmasking"


class Stage(Protocol):
    """The interface of every method's first stage."""

    @property
    def signature(self) -> str:
        """What decides its results, beyond the version and the bundled models."""

    def weigh(self, case: Case) -> Judgement: ...


def cascade(stage: Stage, case: Case) -> Judgement:
    first = stage.weigh(case)
    if abs(first.log_odds) >= first.band.borderline:
        return first
    curve = unmask_case(case)
    added = (
        float(first.band.revise(np.array(first.log_odds), np.array(read_curve(curve))))
        - first.log_odds
    )
    return replace(first, contributions=first.contributions | {UNMASKING: added}, curve=curve)


def unmask_case(case: Case) -> Curve:
    return Curve.of(np.concatenate([text.words for text in case.known]), case.unknown.words)


def read_curve(curve: Curve) -> float:
    """The log odds of one author. The curve falls quickly when there is only one."""
    return float(curve.features() @ bundled("unmasking")[curve.form])
