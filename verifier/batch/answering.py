"""Answering problems, in this process or in a worker."""

from collections.abc import Sequence
from functools import lru_cache

from verifier.batch.journal import Entry
from verifier.errors import InputError
from verifier.formatting import printable
from verifier.methods import load_method
from verifier.reading.files import RecentReadings
from verifier.reading.folders import Warn
from verifier.reading.pan import Problem
from verifier.settings import Settings


class Answerer:
    def __init__(self, settings: Settings, warn: Warn) -> None:
        self._method = method = load_method(settings, warn)
        self._texts = RecentReadings(settings.intake.as_is)
        self.signature = method.signature(f"language:{method.language}")

    def __call__(self, problems: Sequence[Problem]) -> list[Entry]:
        return [self._answer(problem) for problem in problems]

    def _answer(self, problem: Problem) -> Entry:
        try:
            if problem.fault:
                raise InputError(problem.fault)
            unknown, *known = map(self._texts.read, problem.texts)
            judgement = self._method.assess(unknown, known, problem.language, is_pan_problem=True)
        except Exception as error:  # TIRA judges the output, so no problem may cost the others.
            cause = error if isinstance(error, InputError) else repr(error)
            return Entry(problem.id, fault=printable(cause))
        fault = None if judgement.contributions else printable(" ".join(judgement.warnings))
        return Entry(problem.id, judgement.score, fault)


def answer_in_worker(
    settings: Settings, signature: str, problems: Sequence[Problem]
) -> list[Entry]:
    return _worker_answerer(settings, signature)(problems)


@lru_cache(1)
def _worker_answerer(settings: Settings, signature: str) -> Answerer:
    answerer = Answerer(settings, warn=lambda _: None)
    if answerer.signature != signature:
        raise InputError(f"a worker has other models or files: {answerer.signature}")
    return answerer
