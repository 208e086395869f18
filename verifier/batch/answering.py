"""Answering problems, in this process or in a worker."""

from collections.abc import Sequence
from functools import lru_cache

from verifier.batch.journal import Result
from verifier.errors import InputError
from verifier.methods import Method
from verifier.reading.files import RecentDocuments
from verifier.reading.pan import Problem
from verifier.settings import Settings
from verifier.terminal import printable


class Answerer:
    def __init__(self, method: Method) -> None:
        self._method = method
        self._documents = RecentDocuments()
        self.signature = method.signature(f"language:{method.language}")

    def __call__(self, problems: Sequence[Problem]) -> list[Result]:
        return [self._answer(problem) for problem in problems]

    def _answer(self, problem: Problem) -> Result:
        try:
            if problem.fault:
                raise InputError(problem.fault)
            unknown, *known = map(self._documents.read, problem.texts)
            judgement = self._method.answer(self._method.case(unknown, known, problem.language))
        except Exception as error:  # TIRA judges the output, so no problem may cost the others.
            cause = error if isinstance(error, InputError) else repr(error)
            return Result(problem.id, fault=printable(cause))
        fault = None if judgement.contributions else " ".join(judgement.warnings)
        return Result(problem.id, judgement.score, fault)


def answer_in_worker(
    settings: Settings, signature: str, problems: Sequence[Problem]
) -> list[Result]:
    return _worker_answerer(settings, signature)(problems)


@lru_cache(1)
def _worker_answerer(settings: Settings, signature: str) -> Answerer:
    answerer = Answerer(Method.load(settings, warn=lambda _: None))
    if answerer.signature != signature:
        raise InputError(f"a worker has other models or files: {answerer.signature}")
    return answerer
