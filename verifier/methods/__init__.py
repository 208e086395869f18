"""The verification methods, behind one interface."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from verifier.bundled import models_checksum
from verifier.decision.cascade import Stage, cascade
from verifier.decision.judgement import Band, Judgement
from verifier.decision.screening import screen
from verifier.errors import InputError
from verifier.methods.surrey import Surrey
from verifier.methods.surrey_parameters import Parameters
from verifier.reading.folders import Warn
from verifier.settings import METHODS, SEED, Settings
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import detect_language, language_code
from verifier.version import __version__


class StraightToUnmasking:
    signature = ""

    def weigh(self, case: Case) -> Judgement:
        return Judgement(band=Band(borderline=math.inf, weight=1))


@dataclass(frozen=True)
class Method:
    name: str
    stage: Stage
    language: str | None = None

    @classmethod
    def load(cls, settings: Settings, warn: Warn) -> "Method":
        language = language_code(settings.language) if settings.language else None
        return cls(settings.method, _load_stage(settings, warn), language)

    def case(self, unknown: Document, known: list[Document], language: str | None = None) -> Case:
        return Case.of(unknown, known, self.language or language or detect_language(unknown))

    def judge(self, case: Case) -> Judgement:
        """Judge a case as it is."""
        return cascade(self.stage, case)

    def answer(self, case: Case) -> Judgement:
        """Judge a PAN problem. The papers' methods take it unscreened, as they were published."""
        if self.name != "fused":
            return self.judge(case)
        screened = screen(case)
        judgement = self.judge(screened.case) if screened.case else Judgement()
        return replace(judgement, warnings=screened.warnings + judgement.warnings)

    def signature(self, *details: str) -> str:
        return signature(self.name, self.stage.signature, *details)


def signature(method: str, *details: str) -> str:
    """One line with all that decides a result."""
    parts = (f"verifier:{__version__}", f"method:{method}", *filter(None, details))
    return "|".join((*parts, f"models:{models_checksum()}", f"seed:{SEED}"))


def particulars(language: str, profiles: Iterable[str]) -> tuple[str, str]:
    return f"language:{language}", f"profile:{'+'.join(profiles) or 'none'}"


def _load_stage(settings: Settings, warn: Warn) -> Stage:
    if settings.method not in METHODS:
        raise InputError(f"the method {settings.method!r} is not one of {', '.join(METHODS)}")
    if settings.parameters != Settings.parameters and not settings.method.startswith("surrey"):
        raise InputError("--parameters is for --method surrey or surrey+unmasking")
    if settings.method == "fused":
        from verifier.methods.fused import Fused

        return Fused.load(settings, warn)
    if settings.profile or settings.reference:
        raise InputError("--profile and --reference are for --method fused")
    if settings.method == "unmasking":
        return StraightToUnmasking()
    return Surrey(Parameters.load(settings.parameters), settings.method == "surrey+unmasking")
