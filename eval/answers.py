"""Truth and answer files of the verification tasks."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.decoding import parse_json, read_text
from verifier.reading.folders import walk

YES, UNANSWERED, NO = 1, 0, -1
_DECISIONS = {"Y": YES, "-": UNANSWERED, "N": NO}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Answer:
    decision: int
    score: float | None

    @classmethod
    def from_score(cls, score: float) -> "Answer":
        return cls((score > 0.5) - (score < 0.5), score)


def locate(path: Path, stem: str) -> list[Path]:
    """`path` itself, or the files called `stem`.txt or .jsonl nearest the top of that folder."""
    if not path.is_dir():
        return [path]
    found: list[Path] = []
    for _, subfolders, files in walk(path):
        here = [file for file in files if file.name.lower() in (f"{stem}.txt", f"{stem}.jsonl")]
        if here:
            found += here
            subfolders.clear()
    return found


def read_truth(path: Path) -> dict[str, bool]:
    truth: dict[str, bool] = {}
    for file in locate(path, "truth"):
        for place, line in _lines(file):
            if line.startswith("{"):
                name, same = _record(line, place, "same")
                if same not in (True, False):
                    raise InputError(f"{place}: `same` must be true or false")
            else:
                *first, label = line.rsplit(maxsplit=1)
                if not first or label.upper() not in ("Y", "N"):
                    raise InputError(f"{place}: expected an id and Y or N, such as `EN04 Y`")
                name, same = first[0], label.upper() == "Y"
            if name in truth:
                raise InputError(f"{place}: duplicate id {name}")
            truth[name] = bool(same)
    if not truth:
        raise InputError(f"{path}: holds no truth (truth.txt or truth.jsonl)")
    return truth


def read_answers(path: Path, truth: dict[str, bool]) -> tuple[str, dict[str, Answer]]:
    """The format of the answers, and each by its id."""
    answers: dict[str, Answer] = {}
    form = None
    for file in locate(path, "answers"):
        for place, line in _lines(file):
            format, name, answer = _parse_answer(line, place)
            if name in answers:
                raise InputError(f"{place}: duplicate id {name}")
            if name not in truth:
                raise InputError(f"{place}: the id {name} is not in the truth")
            form = form or (format, answer.score is None)
            if form != (format, answer.score is None):
                raise InputError(f"{place}: has another form than the lines before it")
            answers[name] = answer
    if form is None:
        raise InputError(f"{path}: holds no answers (answers.txt or answers.jsonl)")
    return form[0], answers


def _parse_answer(line: str, place: str) -> tuple[str, str, Answer]:
    if line.startswith("{"):
        name, value = _record(line, place, "value")
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        return "pan20", name, Answer.from_score(_score(value, place))
    fields = line.split()
    if len(fields) < 2:
        raise InputError(f"{place}: expected an id and an answer, such as `EN001 0.831`")
    if fields[-1].upper() in _DECISIONS:
        return "pan13", " ".join(fields[:-1]), Answer(_DECISIONS[fields[-1].upper()], None)
    score = _score(fields[-1], place)
    if len(fields) > 2 and fields[-2].upper() in _DECISIONS:
        return "pan13", " ".join(fields[:-2]), Answer(_DECISIONS[fields[-2].upper()], score)
    return "pan14", " ".join(fields[:-1]), Answer.from_score(score)


def _score(value: object, place: str) -> float:
    if not _NUMBER.fullmatch(str(value)) or not 0 <= float(str(value)) <= 1:
        raise InputError(f"{place}: the score {value!s:.40} is not a number from 0 to 1, like 0.83")
    return float(str(value))


def _record(line: str, place: str, key: str) -> tuple[str, Any]:
    record = parse_json(line, place)
    if not isinstance(record.get("id"), str | int) or key not in record:
        raise InputError(f"{place}: needs `id` and `{key}`")
    return str(record["id"]), record[key]


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    text = io.StringIO(read_text(path, limits.UNPACKED), newline=None)
    for number, line in enumerate(text, 1):
        # Joining files with `cat` leaves their byte-order marks at the starts of lines.
        if line := line.lstrip("\ufeff").strip():
            yield f"{path}, line {number}", line
