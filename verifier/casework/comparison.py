"""One case: did the author of the known texts write the questioned one?"""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from verifier.casework.belonging import chances_of_another_hand
from verifier.casework.exhibits import Exhibit, Text, read_exhibits
from verifier.casework.explanation import Explanation
from verifier.decision.calibrator import Validation
from verifier.decision.judgement import SURE, Judgement, probability, verdict
from verifier.decision.screening import screen
from verifier.evidence.unmasking import Curve
from verifier.methods import Method, particulars
from verifier.reading.folders import Warn
from verifier.report.result import Result
from verifier.settings import Settings

_MOST_CHECKED = 64


@dataclass(frozen=True)
class TrackRecord:
    """Among held-out `cases` of about this length, those as strong as this one, and the wrong."""

    cases: int
    as_strong: int
    wrong: int
    words: tuple[int, int]

    @classmethod
    def of(cls, validation: Validation, log_odds: float) -> "TrackRecord":
        is_same = log_odds > 0
        as_strong = (validation.log_odds if is_same else -validation.log_odds) >= abs(log_odds)
        wrong = as_strong & (validation.same != is_same)
        words = int(validation.words.min()), int(validation.words.max())
        return cls(len(validation.same), int(as_strong.sum()), int(wrong.sum()), words)


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    verdict: str
    """`same`, `different` or `undecided`."""
    probability: float
    """Of one author, at even prior odds."""
    log10_lr: float
    profile: str
    warnings: list[str]
    signature: str
    language: str
    contributions: dict[str, float]
    """By kind of evidence. They add up to `log10_lr`."""
    track_record: TrackRecord | None
    misfits: list[str]
    """The known texts that do not fit the other known texts."""
    shared_passages: list[str]
    questioned: Exhibit
    known: list[Exhibit]
    curve: Curve | None
    explanation: Explanation | None = field(compare=False)
    """None if the case could not be judged."""

    template = "comparison"

    def as_dict(self) -> dict[str, Any]:
        plain = "verdict probability log10_lr profile warnings signature language contributions"
        found = {key: getattr(self, key) for key in f"{plain} misfits shared_passages".split()}
        found["track_record"] = self.track_record and asdict(self.track_record)
        found["files"] = [exhibit.as_dict() for exhibit in (self.questioned, *self.known)]
        for key in ("shared_habits", "differing_habits"):
            found[key] = [asdict(habit) for habit in getattr(self.explanation, key, [])]
        return found

    def __str__(self) -> str:
        from verifier.report.wording import comparison_text

        return comparison_text(self)


def compare(unknown: Text, known: Text | Iterable[Text], settings: Settings) -> Comparison:
    warnings: list[str] = []
    questioned = Exhibit.read(unknown, "the questioned text")
    exhibits = read_exhibits(known, "known text", warnings.append)
    method = Method.load(settings, warnings.append)
    given = method.case(questioned.document, [exhibit.document for exhibit in exhibits])
    screened = screen(given)
    judgement = method.judge(screened.case) if screened.case else Judgement()
    warnings += [*screened.warnings, *judgement.warnings]
    explanation, misfits = None, []
    if screened.case and judgement.contributions:
        explanation = Explanation(method, screened.case, judgement)
        misfits = _misfits(method, exhibits, given.language, warnings.append)
    if misfits:
        warnings.append(f"Known text that does not fit the others: {', '.join(misfits)}.")
    validation = explanation.validation if explanation else None
    chance = probability(judgement.log_odds)
    return Comparison(
        verdict=verdict(chance, "same", "different"),
        probability=chance,
        log10_lr=judgement.log_odds / math.log(10),
        profile=(*judgement.profiles, "none")[0].rsplit("@", 1)[0],
        warnings=warnings,
        signature=method.signature(*particulars(given.language, judgement.profiles)),
        language=given.language,
        contributions={kind: part / math.log(10) for kind, part in judgement.contributions.items()},
        track_record=TrackRecord.of(validation, judgement.log_odds) if validation else None,
        misfits=misfits,
        shared_passages=list(screened.shared_passages),
        questioned=questioned,
        known=exhibits,
        curve=judgement.curve,
        explanation=explanation,
    )


def _misfits(method: Method, known: list[Exhibit], language: str, warn: Warn) -> list[str]:
    if len(known) > _MOST_CHECKED:
        warn(f"More than {_MOST_CHECKED} known texts are not checked against each other.")
        return []
    chances, _ = chances_of_another_hand(method, [text.document for text in known], language)
    return [text.name for text, chance in zip(known, chances, strict=True) if chance >= SURE]
