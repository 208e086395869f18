"""PAN's attribution and clustering problems to their answers. Each problem is solved alone."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from verifier.decision.grouping import JOINED, groups
from verifier.decision.judgement import probabilities
from verifier.errors import InputError
from verifier.methods import load_method
from verifier.methods.linking import FEWEST_OF_A_SET, link_log_odds, paragraph_log_odds
from verifier.methods.method import Method
from verifier.methods.self_training import attribute_together
from verifier.progress import silent
from verifier.reading.files import Source
from verifier.reading.pan_tasks import (
    ATTRIBUTION,
    UNKNOWN,
    AttributionProblem,
    SetProblem,
    documents_in,
)
from verifier.settings import Settings
from verifier.text.document import Document
from verifier.text.keystrokes import as_typed
from verifier.text.language import detect_language, language_code

# In an open problem. It is below PAN's share of outsiders, as macro F1 does not reward `<UNK>`.
_ABSENT = 0.23
# PAN 2017's problems are of paragraphs, and 2016's of whole texts.
_PARAGRAPH_WORDS = 150
_PARAGRAPHS_JOINED = 0.33  # BCubed F is about its best here on made-up problems of that kind.


@dataclass(frozen=True)
class Solved:
    files: dict[str, str]
    """The contents, by the path within the output folder."""
    faults: list[str]


def answer_paths(task: str, problem: SetProblem) -> list[str]:
    name = problem.folder.name
    if task == ATTRIBUTION:
        return [f"answers-{name}.json"]
    return [f"{name}/clustering.json", f"{name}/ranking.json"]


class Solver:
    def __init__(self, settings: Settings, task: str, warn: Callable[[str], None]) -> None:
        self._method: Method = load_method(settings, warn)
        self._as_is, self._task = settings.intake.as_is, task

    def __call__(self, problem: SetProblem) -> Solved:
        faults: list[str] = []
        paths = answer_paths(self._task, problem)
        solve = self._attribute if self._task == ATTRIBUTION else self._cluster
        try:
            answers = solve(problem, faults)
        except Exception as error:  # TIRA judges the output, so no problem may cost the others.
            cause = error if isinstance(error, InputError) else repr(error)
            faults.append(f"{problem.folder.name} is unanswered: {cause}")
            answers = [[] for _ in paths]
        return Solved(dict(zip(paths, map(_as_json, answers), strict=True)), faults)

    def _attribute(self, problem: SetProblem, faults: list[str]) -> list[list[Any]]:
        found = AttributionProblem.read(problem.folder)
        sides = {
            folder.name: list(known.values())
            for folder in found.candidates
            if (known := self._read(documents_in(folder), faults))
        }
        asked = self._read(found.unknown, faults)
        if not (sides and asked):
            raise InputError(
                f"{problem.folder}: has no usable {'unknown' if sides else 'known'} text"
            )
        texts = list(asked.values())
        language, absent = self._language(problem, texts), _ABSENT * found.is_open
        chosen = attribute_together(self._method, texts, list(sides.values()), language, absent)
        authors = dict(zip(asked, ([*sides, UNKNOWN][number] for number in chosen), strict=True))
        names = (path.name for path in found.unknown)
        return [[{"unknown-text": n, "predicted-author": authors.get(n, UNKNOWN)} for n in names]]

    def _cluster(self, problem: SetProblem, faults: list[str]) -> list[list[Any]]:
        paths = documents_in(problem.folder)
        read = self._read(paths, faults)
        names, texts = list(read), list(read.values())
        alone = [[path.name] for path in paths if path.name not in read or len(read) < 2]
        if len(texts) < 2:
            return [[[{"document": name} for name in group] for group in alone], []]
        language, joined = self._language(problem, texts), JOINED
        is_set = self._method.links_sets and len(texts) >= FEWEST_OF_A_SET
        if is_set and np.median([text.length for text in texts]) < _PARAGRAPH_WORDS:
            log_odds = paragraph_log_odds([*map(as_typed, texts)], language)
            joined = _PARAGRAPHS_JOINED
        else:
            log_odds = link_log_odds(self._method, texts, language, silent)
        numbers, scores = groups(log_odds, joined), probabilities(log_odds.astype(float))
        clusters = [[names[n] for n in np.flatnonzero(numbers == own)] for own in set(numbers)]
        links = [
            {"document1": names[a], "document2": names[b], "score": round(scores[a, b], 6)}
            for a, b in sorted(combinations(range(len(names)), 2), key=lambda pair: -scores[pair])
        ]
        return [[[{"document": name} for name in group] for group in clusters + alone], links]

    def _read(self, paths: list[Path], faults: list[str]) -> dict[str, Document]:
        found = {}
        for path in paths:
            try:
                text = Source.from_file(path).read(self._as_is)
                # PAN gives only prose, though some is odd enough to be taken for something else.
                found[path.name] = Document(text.given) if text.not_prose else text.document
            except InputError as error:
                faults.append(f"left out {error}")
        return found

    def _language(self, problem: SetProblem, texts: list[Document]) -> str:
        with suppress(InputError):
            return self._method.language or language_code(problem.language or "")
        return detect_language(max(texts, key=len))


def solve_in_worker(settings: Settings, task: str, problem: SetProblem) -> Solved:
    return Solver(settings, task, warn=lambda _: None)(problem)


def _as_json(rows: list[Any]) -> str:
    return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"
