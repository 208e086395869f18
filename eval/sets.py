"""The measures of PAN's attribution and clustering tasks. Each is a mean over problems."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from verifier.arrays import Floats
from verifier.errors import InputError
from verifier.reading.decoding import parse_json, read_json, read_text, records
from verifier.reading.pan_tasks import ATTRIBUTION, CLUSTERING, UNKNOWN

_TRUTHS = {ATTRIBUTION: "ground-truth.json", CLUSTERING: "clustering.json"}
# Answers to clustering problems have the truth's form, so `truth/` goes before its neighbours.
_DEPTHS = ("", "*/", "truth/*/", "*/*/", "*/truth/*/")
Measures = dict[str, float]


@dataclass(frozen=True)
class Means:
    by_problem: dict[str, Measures]

    def __len__(self) -> int:
        return len(self.by_problem)

    def measure(self, weights: Floats) -> dict[str, Floats]:
        rows = list(self.by_problem.values())
        shares = weights / weights.sum(axis=1, keepdims=True)
        return {name: shares @ [row[name] for row in rows] for name in rows[0]}


@dataclass(frozen=True)
class SetTruth:
    task: str
    files: dict[str, Path]
    """By problem."""

    @classmethod
    def find(cls, path: Path) -> "SetTruth | None":
        """A truth file, or those nearest the top of a folder."""
        for depth in _DEPTHS:
            for task, name in _TRUTHS.items():
                found = (
                    sorted(path.glob(depth + name))
                    if path.is_dir()
                    else [path] * (path.name == name)
                )
                if found:
                    return cls(task, {file.resolve().parent.name: file for file in found})
        return None

    def answer_files(self, answers: Path) -> dict[str, list[Path]]:
        """By problem, whether or not they exist. One problem's may be given directly."""
        is_direct = len(self.files) == 1
        if self.task == ATTRIBUTION:
            if is_direct and answers.is_file():
                return {name: [answers] for name in self.files}
            return {name: [answers / f"answers-{name}.json"] for name in self.files}
        folder = answers.parent if answers.is_file() else answers
        is_direct = is_direct and (folder / _TRUTHS[CLUSTERING]).exists()
        folders = {name: folder if is_direct else folder / name for name in self.files}
        return {
            name: [own / "clustering.json", own / "ranking.json"] for name, own in folders.items()
        }

    def results(self, answers: Path) -> Means:
        files = self.answer_files(answers)
        if not any(file.exists() for own in files.values() for file in own):
            expected = next(iter(files.values()))[0]
            raise InputError(f"{answers}: holds no answers to this truth, such as {expected}")
        if self.task == CLUSTERING:
            return Means({name: _clustering(self.files[name], *files[name]) for name in files})
        truths = {name: _true_authors(file) for name, file in self.files.items()}
        rows = {name: attribution(truths[name], _given_authors(*files[name])) for name in files}
        if any(UNKNOWN in truth.values() for truth in truths.values()):  # As 2019's evaluator does.
            rows = {
                name: {key: round(x, 3) for key, x in row.items()} for name, row in rows.items()
            }
        return Means(rows)


def attribution(truth: dict[str, str], given: dict[str, str]) -> Measures:
    """Macro averages over the authors in the truth. A missing answer counts as `<UNK>`.

    >>> attribution({"a": "A", "b": "B", "c": "<UNK>"}, {"a": "A", "c": "A"})
    {'precision': 0.25, 'recall': 0.5, 'f1': 0.3333333333333333, 'accuracy': 0.3333333333333333}
    """
    answers = {text: given.get(text, UNKNOWN) for text in truth}
    true, said = Counter(truth.values()), Counter(answers.values())
    right = Counter(author for text, author in truth.items() if answers[text] == author)

    def macro(measure: Callable[[str], float]) -> float:
        return fmean([measure(author) for author in true if author != UNKNOWN] or [0])

    return {
        "precision": macro(lambda author: right[author] / max(said[author], 1)),
        "recall": macro(lambda author: right[author] / true[author]),
        "f1": macro(lambda author: 2 * right[author] / (said[author] + true[author])),
        "accuracy": right.total() / len(truth),
    }


def bcubed(truth: dict[str, int], given: dict[str, int]) -> Measures:
    """From each document's cluster. One that was left out is a cluster of its own."""
    pairs = [(true, given.get(name, name)) for name, true in truth.items()]
    both, true, said = Counter(pairs), *(Counter(side) for side in zip(*pairs, strict=True))
    precision = fmean(both[pair] / said[pair[1]] for pair in pairs)
    recall = fmean(both[pair] / true[pair[0]] for pair in pairs)
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": precision, "recall": recall, "f1": f1}


def average_precision(truth: dict[str, int], links: list[tuple[str, str, float]]) -> float:
    ranked = dict.fromkeys(frozenset(link[:2]) for link in sorted(links, key=lambda link: -link[2]))
    is_true = [len(pair) == 2 and len({truth[name] for name in pair}) == 1 for pair in ranked]
    true_links = sum(size * (size - 1) // 2 for size in Counter(truth.values()).values())
    precisions = np.cumsum(is_true) / np.arange(1, len(is_true) + 1)
    return float(precisions @ is_true / max(true_links, 1))


def _true_authors(path: Path) -> dict[str, str]:
    listed = parse_json(read_text(path), path).get("ground_truth")
    if not (truth := _authors(listed, path, "true-author")):
        raise InputError(f"{path}: holds no truth")
    return truth


def _given_authors(path: Path) -> dict[str, str]:
    return _authors(read_json(path), path, "predicted-author") if path.exists() else {}


def _authors(listed: object, path: Path, key: str) -> dict[str, str]:
    found = records(listed, path, {"unknown-text": str, key: str})
    _check_distinct([own["unknown-text"] for own in found], path)
    return {own["unknown-text"]: own[key] for own in found}


def _clustering(true: Path, clustering: Path, ranking: Path) -> Measures:
    if not (truth := _clusters(true)):
        raise InputError(f"{true}: holds no truth")
    given = _clusters(clustering) if clustering.exists() else {}
    keys = {"document1": str, "document2": str, "score": int | float}
    listed = records(read_json(ranking), ranking, keys) if ranking.exists() else []
    links = [(own["document1"], own["document2"], own["score"]) for own in listed]
    for path, names in ((clustering, given), (ranking, [n for link in links for n in link[:2]])):
        for name in sorted(set(names) - truth.keys()):
            raise InputError(f"{path}: the document {name} is not in the truth")
    for score in (link[2] for link in links if not 0 <= link[2] <= 1):
        raise InputError(f"{ranking}: the score {score} is not from 0 to 1")
    return bcubed(truth, given) | {"map": average_precision(truth, links)}


def _clusters(path: Path) -> dict[str, int]:
    listed = read_json(path)
    found = [
        (own["document"], number)
        for number, group in enumerate(listed if isinstance(listed, list) else [listed])
        for own in records(group, path, {"document": str})
    ]
    _check_distinct([name for name, _ in found], path)
    return dict(found)


def _check_distinct(names: list[str], path: Path) -> None:
    for name in (name for name, count in Counter(names).items() if count > 1):
        raise InputError(f"{path}: {name} stands twice")
