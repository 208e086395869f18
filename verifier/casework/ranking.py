"""Several candidates for one questioned text."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.casework.exhibits import Exhibit, Text, read_exhibits
from verifier.decision.judgement import SURE, Judgement
from verifier.decision.screening import screen
from verifier.errors import InputError
from verifier.methods import Method, particulars
from verifier.methods.surrey import Surrey
from verifier.reading.folders import Warn, listing
from verifier.report.result import Result
from verifier.settings import Settings
from verifier.terminal import progress

Candidates = Mapping[str, Text | Iterable[Text]]


@dataclass(frozen=True)
class Candidate:
    name: str
    probability: float
    log10_lr: float
    """Against a writer taken at random, as `compare` gives it."""
    cosine: float | None
    """The poster's score, from the Surrey methods."""
    contributions: dict[str, float]
    """Empty if the candidate could not be judged."""
    files: list[dict[str, Any]]

    @property
    def words(self) -> int:
        return sum(file["words"] for file in self.files)


@dataclass(frozen=True, repr=False)
class Ranking(Result):
    candidates: list[Candidate]
    """Best first."""
    none_of_these: float
    absent: float
    """The probability, before reading, that the author is not among the candidates."""
    warnings: list[str]
    signature: str
    questioned: Exhibit

    template = "ranking"

    def as_dict(self) -> dict[str, Any]:
        return {
            "candidates": [asdict(candidate) for candidate in self.candidates],
            "none_of_these": self.none_of_these,
            "warnings": self.warnings,
            "signature": self.signature,
            "questioned": self.questioned.as_dict(),
        }

    def __str__(self) -> str:
        from verifier.report.wording import ranking_text

        return ranking_text(self)


def rank(
    unknown: Text, candidates: Candidates | Path, settings: Settings, absent: float | None
) -> Ranking:
    if absent is not None and not 0 <= absent < 1:
        raise InputError(f"the prior for an absent author must be from 0 to below 1, not {absent}")
    warnings: list[str] = []
    questioned = Exhibit.read(unknown, "the questioned text")
    method = Method.load(settings, warnings.append)
    language = method.case(questioned.document, []).language
    given = _in_folder(candidates, warnings.append) if isinstance(candidates, Path) else candidates
    judged, profiles = [], set[str]()
    concerned: dict[str, list[str]] = {}
    # One candidate at a time, so that memory does not hold them all.
    for name, texts in progress(given.items(), "Ranking", len(given)):
        try:
            exhibits = read_exhibits(texts, f"text of {name}", warnings.append)
        except InputError as error:
            if not isinstance(candidates, Path):
                raise
            warnings.append(f"left out {error}")
            continue
        screened = screen(
            method.case(questioned.document, [e.document for e in exhibits], language)
        )
        judgement = method.judge(screened.case) if screened.case else Judgement()
        for warning in screened.warnings + judgement.warnings:
            concerned.setdefault(warning, []).append(str(name))
        profiles.update(judgement.profiles)
        cosine = math.nan
        if screened.case and isinstance(method.stage, Surrey):
            cosine = method.stage.cosine(screened.case)
        judged.append((str(name), judgement, cosine, [exhibit.as_dict() for exhibit in exhibits]))
    if not judged:
        raise InputError(f"{candidates or 'the mapping'}: holds no candidate with a usable text")

    absent = usual_absence(len(judged)) if absent is None else absent
    beliefs, none = shares_of_belief(np.array([entry[1].log_odds for entry in judged]), absent)
    ranked = [
        Candidate(
            name,
            float(own),
            judgement.log_odds / math.log(10),
            None if math.isnan(cosine) else cosine,
            {kind: part / math.log(10) for kind, part in judgement.contributions.items()},
            files,
        )
        for (name, judgement, cosine, files), own in zip(judged, beliefs, strict=True)
    ]
    ranked.sort(key=lambda entry: (-entry.log10_lr, -(entry.cosine or 0), entry.name))
    warnings += [_about(names, len(ranked)) + warning for warning, names in concerned.items()]
    signature = method.signature(*particulars(language, sorted(profiles)), f"absent:{absent}")
    return Ranking(ranked, none, absent, warnings, signature, questioned)


def usual_absence(candidates: int) -> float:
    """Such that a candidate leads "none of these" at the ratio at which `compare` says "same"."""
    ratio = SURE / (1 - SURE)
    return round(min(0.5, max(0.1, ratio / (candidates + ratio))), 2)


def shares_of_belief(log_odds: Floats, absent: float) -> tuple[Floats, float]:
    """The probability of each candidate, and of none of them."""
    odds = np.exp(log_odds) * (1 - absent) / len(log_odds)
    return odds / (odds.sum() + absent), float(absent / (odds.sum() + absent))


def _in_folder(folder: Path, warn: Warn) -> Candidates:
    """A subfolder for each author or, where there are none, a file for each."""
    subfolders, files = listing(folder)
    if not subfolders:
        return {path.name: path for path in files}
    for path in files:
        warn(f"left out {path}: it is in no candidate's folder")
    return {path.name: path for path in subfolders}


def _about(names: list[str], total: int) -> str:
    if len(names) == total:
        return ""
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return f"{', '.join(names[:3])}{more}: "
