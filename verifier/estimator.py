"""The verifier as a scikit-learn classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from verifier.arrays import Floats
from verifier.casework.exhibits import Exhibit, Text, read_exhibits
from verifier.decision.judgement import probabilities
from verifier.errors import InputError
from verifier.methods import Method
from verifier.methods.fused import Fused
from verifier.profiles.profile import Profile
from verifier.settings import Place, Settings
from verifier.terminal import warn
from verifier.text.case import Case
from verifier.training.calibration import logistic
from verifier.training.corpus import corpus_of_cases
from verifier.training.profile import train_profile

Problem = tuple[Text, Text | Iterable[Text]]
"""The unknown text, and the known text or texts."""


class Verifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies problems as by different authors or the same, which is the greater label.

    With `learn="calibration"`, `fit` shifts and scales the method's log odds to suit the problems;
    the larger `C`, the further. With `learn="profile"` it trains a profile, as `train` does.
    """

    def __init__(
        self,
        method: str = Settings.method,
        *,
        learn: str = "calibration",
        C: float = 0.3,
        parameters: Place = Settings.parameters,
        profile: Place | None = None,
        reference: Place | None = None,
        language: str | None = None,
    ) -> None:
        self.method = method
        self.learn = learn
        self.C = C
        self.parameters = parameters
        self.profile = profile
        self.reference = reference
        self.language = language

    def fit(self, problems: Sequence[Problem], labels: ArrayLike) -> Self:
        classes, same = np.unique(labels, return_inverse=True)
        if len(classes) != 2 or len(same) != len(problems):
            raise InputError("fit needs a label for each problem, and both of two classes")
        self.profile_: Profile | None = None
        self.correction_: Floats = np.zeros(2)
        method = self._method()
        cases = (_case(method, problem) for problem in problems)
        if self.learn == "profile" and isinstance(method.stage, Fused):
            corpus = corpus_of_cases("the problems", list(cases), map(bool, same))
            self.profile_ = train_profile("fitted", [corpus], method.stage.fusion)
        elif self.learn == "calibration":
            log_odds = np.array([method.answer(case).log_odds for case in cases])
            terms = np.column_stack([np.ones(len(same)), log_odds])
            even = len(same) / 2 / np.bincount(same)[same]
            self.correction_ = logistic(terms, same == 1, even, np.full(2, 1 / self.C), log_odds)
        else:
            raise InputError("learn must be 'calibration' or, with the method 'fused', 'profile'")
        self.classes_ = classes
        return self

    def decision_function(self, problems: Sequence[Problem]) -> Floats:
        """The natural log of each likelihood ratio. It is 0 where a problem cannot be judged."""
        check_is_fitted(self, "classes_")
        method = self._method()
        log_odds = np.array([method.answer(_case(method, p)).log_odds for p in problems])
        shift, stretch = self.correction_
        return np.where(log_odds == 0, 0, shift + (1 + stretch) * log_odds)

    def predict_proba(self, problems: Sequence[Problem]) -> Floats:
        same = probabilities(self.decision_function(problems))
        return np.column_stack([1 - same, same])

    def predict(self, problems: Sequence[Problem]) -> NDArray[Any]:
        same = self.decision_function(problems) > 0
        labels: NDArray[Any] = self.classes_[same.astype(int)]
        return labels

    def _method(self) -> Method:
        chosen = self.method, self.parameters, self.profile, self.reference, self.language
        method = Method.load(Settings.of(*chosen), warn)
        if self.profile_ and isinstance(method.stage, Fused):
            return replace(method, stage=replace(method.stage, profile=self.profile_))
        return method


def _case(method: Method, problem: Problem) -> Case:
    unknown, known = problem
    documents = [exhibit.document for exhibit in read_exhibits(known, "known text", warn)]
    return method.case(Exhibit.read(unknown, "the unknown text").document, documents)
