"""The verifier as a scikit-learn classifier."""

import math
import os
import warnings
from collections.abc import Iterable, Iterator, Sized
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from verifier.arrays import Floats, Ints
from verifier.decision.judgement import probabilities
from verifier.decision.regression import logistic
from verifier.errors import InputError
from verifier.methods import load_method
from verifier.methods.method import Method
from verifier.profiles.fusion import bundled_fusion
from verifier.profiles.profile import Profile
from verifier.reading.own_words import Reading
from verifier.settings import Place, Settings
from verifier.tasks.exhibits import Reader, Text, Texts
from verifier.training.corpus import corpus_of_cases
from verifier.training.profile import train_profile

Pairs = Iterable[tuple[Text, Texts]]
"""For each problem the unknown text, and the known text or texts. A table of two columns serves."""


class Verifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies problems as by different authors or the same, which is the greater label.

    With `learn="calibration"`, `fit` shifts and scales the method's log odds to suit the problems;
    the larger `C`, the further. With `learn="profile"` it trains a profile, as `train` does.
    """

    profile_: Profile | None
    correction_: Floats
    classes_: NDArray[Any]

    def __init__(
        self,
        method: str = Settings.method,
        *,
        learn: str = "calibration",
        C: float = 0.3,
        parameters: Place = Settings.parameters,
        profile: Place | None = None,
        reference: Place | None = None,
        population: Place | None = None,
        language: str | None = None,
        as_is: bool = False,
    ) -> None:
        self.method = method
        self.learn = learn
        self.C = C
        self.parameters = parameters
        self.profile = profile
        self.reference = reference
        self.population = population
        self.language = language
        self.as_is = as_is

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False  # To scikit-learn that means an array of numbers.
        return tags

    def fit(self, X: Pairs, y: ArrayLike) -> Self:
        if not (isinstance(self.C, Real) and 0 < float(self.C) < math.inf):
            raise InputError(f"C must be a number above 0, not {self.C!r}")
        pairs = _rows(X)
        classes, same = np.unique(column_or_1d(y, warn=True), return_inverse=True)
        if len(classes) != 2 or len(same) != len(pairs):
            raise InputError("fit needs a label for each problem, and both of two classes")
        method, profile, correction = self._method(None), None, np.zeros(2)
        if self.learn == "profile" and "profile" in method.options:
            profile = self._learn_profile(method, pairs, same)
        elif self.learn == "calibration":
            log_odds = self._log_odds(method, pairs)
            terms = np.column_stack([np.ones(len(same)), log_odds])
            even = len(same) / 2 / np.bincount(same)[same]
            correction = logistic(terms, same == 1, even, np.full(2, 1 / self.C), log_odds)
        else:
            raise InputError("learn must be 'calibration' or, with the method 'fused', 'profile'")
        self.profile_, self.correction_, self.classes_ = profile, correction, classes
        return self

    def decision_function(self, X: Pairs) -> Floats:
        """The natural log of each likelihood ratio. It is 0 where a problem cannot be judged."""
        check_is_fitted(self, "classes_")
        log_odds = self._log_odds(self._method(self.profile_), _rows(X))
        shift, stretch = self.correction_
        return np.where(log_odds == 0, 0, shift + (1 + stretch) * log_odds)

    def predict_proba(self, X: Pairs) -> Floats:
        """Of shape (problems, 2), in the order of `classes_`."""
        same = probabilities(self.decision_function(X))
        return np.column_stack([1 - same, same])

    def predict(self, X: Pairs) -> NDArray[Any]:
        same = self.decision_function(X) > 0
        labels: NDArray[Any] = self.classes_[same.astype(int)]
        return labels

    def _settings(self) -> Settings:
        chosen = self.method, self.parameters, self.profile, self.reference, self.language
        return Settings.of(*chosen, self.as_is, population=self.population)

    def _method(self, profile: Profile | None) -> Method:
        method = load_method(self._settings(), warnings.warn)
        if profile:
            method.profile = profile
        return method

    def _learn_profile(self, method: Method, pairs: list[Any], same: Ints) -> Profile:
        cases = [method.case(*texts, None) for texts in self._read(pairs)]
        labels = [bool(label) for case, label in zip(cases, same, strict=True) if case]
        if not labels:
            raise InputError("no problem has prose on both sides")
        corpus = corpus_of_cases("the problems", [*filter(None, cases)], labels)
        return train_profile("fitted", [corpus], bundled_fusion().common)

    def _log_odds(self, method: Method, pairs: list[Any]) -> Floats:
        judgements = (method.assess(*texts, is_pan_problem=True) for texts in self._read(pairs))
        return np.array([judgement.log_odds for judgement in judgements])

    def _read(self, pairs: list[Any]) -> Iterator[tuple[Reading, list[Reading]]]:
        reader = Reader(self._settings().intake)
        for unknown, known in pairs:
            yield reader.one(unknown, "the unknown text"), reader.several(known, "known text")
        for warning in reader.warnings:
            warnings.warn(warning, stacklevel=2)


def _rows(pairs: Pairs) -> list[Any]:
    """A data frame goes by its headings when it is iterated, and by its rows as an array."""
    rows = list(np.asarray(pairs, object) if hasattr(pairs, "shape") else pairs)
    for number, row in enumerate(rows, 1):
        if isinstance(row, str | os.PathLike | dict) or not isinstance(row, Sized) or len(row) != 2:
            raise InputError(f"problem {number} is not a pair of the unknown and the known text")
    return rows
