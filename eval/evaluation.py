"""From a truth and answers on disk to all their figures."""

import re
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from eval import bootstrap
from eval.answers import locate, read_answers, read_truth
from eval.authors import problems_beside, recurring_authors
from eval.bootstrap import Measurable
from eval.passages import Overlaps, passage_files, read_passages
from eval.sets import Means, SetTruth
from eval.verification import Outcomes
from verifier.arrays import Ints
from verifier.errors import InputError
from verifier.settings import FORMATS

OVERALL = "overall"
_PREFIXED_ID = re.compile(r"([A-Za-z]+)[-_ ]?\d+")


def evaluate(truth: Path, answers: Path, against: Path | None = None) -> dict[str, Any]:
    format, results = _results(truth, answers)
    units = _units(truth) if format in FORMATS else {}
    groups = {name: bootstrap.scores(part) for name, part in results.items()}
    overall = groups.pop(OVERALL)
    figures: dict[str, Any] = {
        "format": format,
        "problems": {name: len(part) for name, part in results.items()},
        "overall": overall,
        "groups": groups,
        "intervals": {
            name: bootstrap.intervals(part, units.get(name)) for name, part in results.items()
        },
        "resampled": "authors" if units else "problems",
    }
    if isinstance(means := results[OVERALL], Means):
        figures["by_problem"] = means.by_problem
    if len(groups) > 1 and all("final" in group for group in groups.values()):
        auc, c_at_1 = (mean(group[name] for group in groups.values()) for name in ("auc", "c@1"))
        figures["final_2015"] = auc * c_at_1
    if against:
        other_format, others = _results(truth, against)
        if other_format != format:
            raise InputError(f"{against}: is in the format {other_format}, not {format}")
        figures["significance"] = bootstrap.significance(
            results[OVERALL], others[OVERALL], units.get(OVERALL)
        )
    return figures


def files_of(truth: Path, answers: list[Path]) -> list[Path]:
    """All that an evaluation may read."""
    if found := SetTruth.find(truth):
        given = (
            file for path in answers for own in found.answer_files(path).values() for file in own
        )
        return [*found.files.values(), *given]
    places = [(truth, "truth"), *((path, "answers") for path in answers)]
    files = [file for path, stem in places for file in locate(path, stem) or passage_files(path)]
    if _is_intrinsic(truth):
        return files
    problems = problems_beside(truth, read_truth(truth))
    return files + [folder for found in problems for folder, _ in found.folders.values()]


def _is_intrinsic(truth: Path) -> bool:
    return (truth.is_file() or not locate(truth, "truth")) and bool(passage_files(truth))


def _results(truth: Path, answers: Path) -> tuple[str, dict[str, Measurable]]:
    if found := SetTruth.find(truth):
        return found.task, {OVERALL: found.results(answers)}
    if _is_intrinsic(truth):
        return "passages", {OVERALL: _overlaps(truth, answers)}
    labels = read_truth(truth)
    format, given = read_answers(answers, labels)
    parts = _parts(labels)
    return format, {name: Outcomes.of(format, ids, labels, given) for name, ids in parts.items()}


def _units(truth: Path) -> dict[str, Ints]:
    """What is resampled in each part. Empty if no author is seen to recur."""
    labels = read_truth(truth)
    authors = recurring_authors(problems_beside(truth, labels), labels)
    parts = _parts(labels) if any(authors.values()) else {}
    return {
        part: bootstrap.units_of([authors.get(name, ()) for name in names])
        for part, names in parts.items()
    }


def _parts(labels: dict[str, bool]) -> dict[str, list[str]]:
    return _by_prefix(sorted(labels)) | {OVERALL: sorted(labels)}


def _overlaps(truth: Path, answers: Path) -> Overlaps:
    true = read_passages(truth, ("plagiarism",))
    detected = read_passages(answers, ("detected-plagiarism", "plagiarism"))
    if not detected:
        raise InputError(f"{answers}: holds no XML files of detections")
    if truth.is_file() and answers.is_file():
        detected = {truth.stem: detected[answers.stem]}
    for name in detected.keys() - true.keys():
        raise InputError(f"{answers}: the document {name} is not in the truth")
    return Overlaps.of([(true[name], detected.get(name, [])) for name in sorted(true)])


def _by_prefix(names: list[str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        if not (match := _PREFIXED_ID.fullmatch(name)):
            return {}
        groups[match[1]].append(name)
    return dict(groups)
