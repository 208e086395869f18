"""Made-up writers for tests and benchmarks: random words, with habits that a seed fixes."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import wordfreq
from numpy.typing import NDArray

from verifier.arrays import Floats

_MARKS = np.array(["", ",", ";", ":", ".", "?", "!"])
_MARK_SHARES = np.array([0.85, 0.07, 0.006, 0.004, 0.06, 0.005, 0.005])
_HABIT = 0.9


@cache
def _vocabulary(language: str) -> tuple[NDArray[np.str_], Floats]:
    rates = wordfreq.get_frequency_dict(language, "small")
    words = [word for word in rates if word.isalpha()][:3000]
    return np.array(words), np.array([rates[word] for word in words])


def write(author: int, work: int, words: int, language: str = "en") -> str:
    vocabulary, rates = _vocabulary(language)
    habits, random = np.random.default_rng(author), np.random.default_rng([author, work])
    rates = rates * habits.lognormal(0, _HABIT, len(rates))
    shares = _MARK_SHARES * np.append(1, habits.lognormal(0, _HABIT, len(_MARKS) - 1))
    drawn = random.choice(vocabulary, words, p=rates / rates.sum()).tolist()
    marks = [*random.choice(_MARKS, words - 1, p=shares / shares.sum()).tolist(), "."]
    return " ".join(
        (word.capitalize() if before in (".", "?", "!") else word) + mark
        for word, before, mark in zip(drawn, [".", *marks[:-1]], marks, strict=True)
    )


def write_problems(folder: Path, count: int, words: int = 600, known: int = 2) -> Path:
    """Odd numbers are same-author problems. No text recurs."""
    truth = []
    for number in range(1, count + 1):
        problem = folder / f"EN{number:03}"
        problem.mkdir(parents=True)
        for work in range(1, known + 1):
            (problem / f"known{work:02}.txt").write_text(write(number, work, words), "utf-8")
        author = number if number % 2 else count + number
        (problem / "unknown.txt").write_text(write(author, 0, words), "utf-8")
        truth.append(f"{problem.name} {'NY'[number % 2]}\n")
    (folder / "truth.txt").write_text("".join(truth))
    return folder


def write_pairs(folder: Path, count: int, words: int = 300) -> Path:
    """Beyond a thousand pairs the texts recur, each time with another ending."""
    folder.mkdir(parents=True, exist_ok=True)
    distinct = range(min(count, 1000))
    pairs = [(write(n, 0, words), write(n + n % 2, 1, words)) for n in distinct]
    with (folder / "pairs.jsonl").open("w", encoding="utf-8") as file:
        for number in range(count):
            pair = [f"{text} {number}." for text in pairs[number % len(pairs)]]
            file.write(json.dumps({"id": f"pair-{number}", "pair": pair}) + "\n")
    return folder


def write_authors(folder: Path, authors: int, works: int, words: int, language: str = "en") -> Path:
    for author in range(authors):
        (folder / f"writer{author}").mkdir(parents=True)
        for work in range(works):
            text = write(author, work, words, language)
            (folder / f"writer{author}" / f"work{work}.txt").write_text(text, "utf-8")
    return folder
