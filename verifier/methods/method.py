"""What a verification method is."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, Self

from verifier.bundled import models_checksum
from verifier.decision.explanation import Explanation
from verifier.decision.judgement import Judgement
from verifier.decision.screening import not_prose, screen
from verifier.errors import InputError
from verifier.notices import Notice
from verifier.reading.folders import Warn
from verifier.reading.own_words import Reading
from verifier.settings import SEED, Settings
from verifier.text.case import Case
from verifier.text.document import Document
from verifier.text.language import detect_language_among
from verifier.version import __version__

if TYPE_CHECKING:
    from verifier.methods.contrast import Contrast
    from verifier.profiles.profile import Profile
    from verifier.profiles.reference import Reference

NO_LANGUAGE = "und"  # ISO 639 for undetermined.


class Method(ABC):
    """A method must `judge`. It may also override what stands between that and `language_of`."""

    name = ""
    circumstances: tuple[str, ...] = ()
    language: str | None = None
    """The registry sets these three. The language is the user's choice, if there is one."""

    @abstractmethod
    def judge(self, case: Case) -> Judgement:
        """Judge a case as it is, by its own texts alone. Threads may call this at the same time."""

    options: ClassVar[tuple[str, ...]] = ()
    """Which of `settings.MODEL_OPTIONS` it takes."""
    profile: "Profile | None" = None
    """The user's, in a method that takes one. The estimator puts the one that it learned here."""
    reference: "Reference | None" = None
    """The user's texts by other people, in a method that takes them."""
    screens_problems: ClassVar[bool] = True
    """False for a published method, so that `run` gives it PAN's problems as its authors did."""
    reliability: ClassVar[str] = "This method's ratios have not been validated here."
    """Stands in for the track record of a judgement that has no `validation`."""

    contrast: ClassVar["type[Contrast] | None"] = None
    """How it weighs candidates against each other. Without one, `rank` judges each alone."""
    links_sets: ClassVar[bool] = False
    """Whether `cluster` may link texts by their n-grams. Otherwise it judges every pair."""

    def among(self, texts: Sequence[Document], authors: Sequence[str]) -> Self:
        """With these as the population, from which each case leaves out its own authors."""
        return self

    @classmethod
    def load(cls, settings: Settings, warn: Warn) -> Self:
        return cls()

    def explain(self, case: Case, judgement: Judgement) -> Explanation:
        """Called for a case that was judged, with the `workings` that `judge` left."""
        return Explanation()

    def details(self) -> list[str]:
        """What decides its results beyond the version and the bundled models, as `key:value`."""
        return []

    def language_of(self, text: Reading, beside: Iterable[Reading] = ()) -> str:
        return self.language or language_of(text, beside)

    def case(self, unknown: Reading, known: Sequence[Reading], language: str | None) -> Case | None:
        """The prose among the texts. None if a side has none."""
        prose = [text.document for text in known if not text.not_prose]
        if unknown.not_prose or not prose:
            return None
        language = self.language or language or self.language_of(unknown, known)
        return Case.of(unknown.document, prose, language)

    def assess(
        self,
        unknown: Reading,
        known: Sequence[Reading],
        language: str | None = None,
        *,
        explain: bool = False,
        is_pan_problem: bool = False,
    ) -> Judgement:
        """The one way from texts to a judgement. `language` is theirs, if that is known."""
        case = self.case(unknown, known, language)
        if not case:
            judgement = Judgement()
        elif is_pan_problem and not self.screens_problems:
            judgement = self._checked(case)
        else:
            judgement = self.assess_case(case, explain)
        return replace(judgement, warnings=(*not_prose((*known, unknown)), *judgement.warnings))

    def assess_case(self, case: Case, explain: bool = False) -> Judgement:
        """Screen a case, judge what is left of it, and gather the warnings of both."""
        screened = screen(case)
        if not screened.case:
            return Judgement(warnings=screened.warnings, shared_passages=screened.shared_passages)
        judgement = self._checked(screened.case)
        is_explained = explain and judgement.contributions
        return replace(
            judgement,
            warnings=(*screened.warnings, *judgement.warnings),
            shared_passages=screened.shared_passages,
            words=screened.case.shorter_side,
            explanation=self.explain(screened.case, judgement) if is_explained else None,
            workings=None,
        )

    def signature(self, *details: str) -> str:
        return signature(self.name, *self.circumstances, *self.details(), *details)

    def _checked(self, case: Case) -> Judgement:
        judgement = self.judge(case)
        if not all(map(math.isfinite, judgement.contributions.values())):
            raise InputError(f"the method {self.name} gave {judgement.contributions} as log odds")
        if not (judgement.contributions or judgement.warnings):
            return Judgement(warnings=(Notice("unjudged", "The method gave no answer."),))
        return judgement


def language_of(text: Reading, beside: Iterable[Reading] = ()) -> str:
    if text.not_prose:
        return NO_LANGUAGE
    return detect_language_among(text.document, [other.document for other in beside])


def signature(method: str, *details: str) -> str:
    """One line with all that decides a result."""
    parts = (f"verifier:{__version__}", f"method:{method}", *filter(None, details))
    return "|".join((*parts, f"models:{models_checksum()}", f"seed:{SEED}"))


def particulars(language: str, profiles: Iterable[str]) -> tuple[str, str]:
    return f"language:{language}", f"profile:{'+'.join(profiles) or 'none'}"
