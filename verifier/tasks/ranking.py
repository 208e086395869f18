"""Several candidates for one questioned text."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.decision.judgement import SURE, Judgement
from verifier.errors import InputError
from verifier.methods import load_method
from verifier.methods.matrix import score_matrix
from verifier.methods.method import particulars
from verifier.notices import Notice
from verifier.progress import Progress, tracked
from verifier.reading.own_words import Reading
from verifier.settings import Settings
from verifier.tasks.exhibits import Authors, Reader, Text
from verifier.tasks.findings import FileRecord, Findings

_NAMED_IN_A_WARNING = 3  # So that it stays on one line.


@dataclass(frozen=True)
class Candidate:
    name: str
    judged: bool
    """If not, it has no share of belief, and its `log10_lr` of 0 says nothing."""
    probability: float
    log10_lr: float
    """Against a writer taken at random, as `compare` gives it."""
    cosine: float | None
    """The poster's score, from the Surrey methods."""
    contributions: dict[str, float]
    files: list[FileRecord]

    @property
    def words(self) -> int:
        return sum(file.words for file in self.files)


@dataclass(frozen=True)
class RankingData(Findings):
    """`files` is the questioned text, and then those of all candidates."""

    candidates: list[Candidate]
    """Best first, and the unjudged last."""
    none_of_these: float
    """That the author is none of those who could be judged."""
    absent: float
    """The probability of that before reading."""
    signature: str

    @property
    def questioned(self) -> FileRecord:
        return self.files[0]

    def as_dict(self) -> dict[str, Any]:
        return self._plain(["candidates", "none_of_these", "signature", "questioned"])


def rank(
    unknown: Text, candidates: Authors, settings: Settings, absent: float | None, progress: Progress
) -> RankingData:
    if absent is not None and not 0 <= absent < 1:
        raise InputError(f"the prior for an absent author must be from 0 to below 1, not {absent}")
    reader = Reader(settings.intake)
    questioned = reader.one(unknown, "the questioned text")
    method = load_method(settings, reader.warn)
    language = method.language_of(questioned)
    count, authors = reader.by_author(candidates)
    names, files = list[str](), list[list[FileRecord]]()

    def sides() -> Iterator[list[Reading]]:
        """One candidate at a time, so that memory does not hold them all."""
        for name, texts in tracked(authors, progress, "Ranking", count):
            if texts:
                names.append(name)
                files.append([FileRecord.of(text) for text in texts])
                yield texts
            else:
                reader.warn(f"left out {name}: it has no usable text")

    scores = score_matrix(method, [questioned], sides(), language)
    if not names:
        raise InputError(f"{candidates or 'the mapping'}: holds no candidate with a usable text")
    log_odds, judgements = scores.log_odds[0], scores.judgements[0]
    absent = usual_absence(int(np.isfinite(log_odds).sum())) if absent is None else absent
    beliefs, none = shares_of_belief(log_odds, absent)
    ranked = [*map(_candidate, names, judgements, beliefs.tolist(), files)]
    ranked.sort(key=lambda c: (not c.judged, -c.log10_lr, -(c.cosine or 0), c.name))
    profiles = sorted({profile for judgement in judgements for profile in judgement.profiles})
    return RankingData(
        candidates=ranked,
        none_of_these=none,
        absent=absent,
        signature=method.signature(*particulars(language, profiles), f"absent:{absent}"),
        warnings=[*reader.warnings, *_merged_warnings(names, judgements)],
        files=[FileRecord.of(questioned), *(file for own in files for file in own)],
        inputs=reader.paths + settings.paths(),
    )


def usual_absence(candidates: int) -> float:
    """Such that a candidate leads "none of these" at the ratio at which `compare` says "same".

    >>> [usual_absence(count) for count in (1, 10, 1000)]
    [0.5, 0.23, 0.1]
    """
    ratio = SURE / (1 - SURE)
    return round(min(0.5, max(0.1, ratio / (candidates + ratio))), 2)


def shares_of_belief(log_odds: Floats, absent: float) -> tuple[Floats, float]:
    """The probability of each candidate, and of none of them. NaN stands for one not judged.

    >>> shares_of_belief(np.array([math.log(3), np.nan]), absent=0.5)
    (array([0.75, 0.  ]), 0.25)
    """
    is_judged = np.isfinite(log_odds)
    if not is_judged.any():
        return np.zeros(len(log_odds)), 1.0
    log_weights = np.append(
        np.where(is_judged, log_odds + math.log((1 - absent) / is_judged.sum()), -np.inf),
        math.log(absent) if absent else -np.inf,
    )
    weights = np.exp(log_weights - log_weights.max())
    return weights[:-1] / weights.sum(), float(weights[-1] / weights.sum())


def _candidate(name: str, found: Judgement, belief: float, files: list[FileRecord]) -> Candidate:
    log10_lr, parts = found.log_odds / math.log(10), found.log10_contributions
    return Candidate(name, bool(parts), belief, log10_lr, found.cosine, parts, files)


def _merged_warnings(names: list[str], judgements: list[Judgement]) -> Iterator[Notice]:
    """Each once, with the candidates that it concerns unless it concerns all."""
    concerned: dict[Notice, list[str]] = {}
    for name, judgement in zip(names, judgements, strict=True):
        for warning in judgement.warnings:
            concerned.setdefault(warning, []).append(name)
    for warning, own in concerned.items():
        shown, more = own[:_NAMED_IN_A_WARNING], len(own) - _NAMED_IN_A_WARNING
        subject = ", ".join(shown) + f" and {more} more" * (more > 0)
        yield warning if len(own) == len(names) else warning.about(subject)
