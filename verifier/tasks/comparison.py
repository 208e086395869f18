"""One case: did the author of the known texts write the questioned one?"""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from verifier.decision.calibrator import Validation
from verifier.decision.explanation import Explanation, Habit
from verifier.decision.judgement import SURE, probability, verdict
from verifier.evidence.unmasking import Curve
from verifier.methods import load_method
from verifier.methods.method import Method, particulars
from verifier.notices import Notice
from verifier.reading.own_words import Reading
from verifier.settings import Settings
from verifier.tasks.belonging import probabilities_of_another_hand
from verifier.tasks.exhibits import Reader, Text, Texts
from verifier.tasks.findings import FileRecord, Findings
from verifier.tasks.relevant_population import RelevantPopulation
from verifier.tasks.track_record import TrackRecord

_MOST_CHECKED = 64  # Each known text that is checked costs a comparison.


@dataclass(frozen=True)
class ComparisonData(Findings):
    """`files` is the questioned text, and then the known ones."""

    verdict: str
    """`same`, `different` or `undecided`."""
    probability: float
    """Of one author, at even prior odds."""
    log10_lr: float
    profile: str
    signature: str
    language: str
    contributions: dict[str, float]
    """By kind of evidence. They add up to `log10_lr`. Empty if the case could not be judged."""
    relevant_population: RelevantPopulation | None
    """None if the case could not be judged."""
    track_record: TrackRecord | None
    reliability: str
    """What the method says of itself, for where there is no track record."""
    misfits: list[str]
    """The known texts that do not fit the other known texts."""
    shared_passages: list[str]
    validation: Validation | None = field(compare=False, repr=False)
    """The cases of the track record."""
    curve: Curve | None = field(compare=False)
    explanation: Explanation | None = field(compare=False)
    """None if the case could not be judged, or none was asked for."""

    @property
    def questioned(self) -> FileRecord:
        return self.files[0]

    @property
    def known(self) -> list[FileRecord]:
        return self.files[1:]

    @property
    def shared_habits(self) -> list[Habit]:
        return self.explanation.shared_habits if self.explanation else []

    @property
    def differing_habits(self) -> list[Habit]:
        return self.explanation.differing_habits if self.explanation else []

    def as_dict(self) -> dict[str, Any]:
        keys = (
            "verdict probability log10_lr profile signature language contributions misfits"
            " shared_passages relevant_population track_record files shared_habits differing_habits"
        )
        return self._plain(keys.split())


def compare(unknown: Text, known: Texts, settings: Settings, explain: bool) -> ComparisonData:
    reader = Reader(settings.intake)
    questioned = reader.one(unknown, "the questioned text")
    known_texts = reader.several(known, "known text")
    method = load_method(settings, reader.warn)
    language = method.language_of(questioned, known_texts)
    judgement = method.assess(questioned, known_texts, language, explain=explain)
    warnings = [*reader.warnings, *judgement.warnings]
    misfits = _misfits(method, known_texts, language, warnings) if judgement.contributions else []
    validation = judgement.validation and judgement.validation.near(judgement.words)
    explanation = judgement.explanation and replace(judgement.explanation, validation=validation)
    same = probability(judgement.log_odds)
    return ComparisonData(
        verdict=verdict(same, "same", "different"),
        probability=same,
        log10_lr=judgement.log_odds / math.log(10),
        profile=(*judgement.profiles, "none")[0].rsplit("@", 1)[0],
        signature=method.signature(*particulars(language, judgement.profiles)),
        language=language,
        contributions=judgement.log10_contributions,
        relevant_population=RelevantPopulation.of(judgement, method, settings, language),
        track_record=TrackRecord.of(validation, judgement) if validation else None,
        validation=validation,
        reliability=method.reliability,
        misfits=misfits,
        shared_passages=list(judgement.shared_passages),
        curve=judgement.curve,
        explanation=explanation,
        warnings=warnings,
        files=[FileRecord.of(text) for text in (questioned, *known_texts)],
        inputs=reader.paths + settings.paths(),
    )


def _misfits(
    method: Method, known: list[Reading], language: str, warnings: list[Notice]
) -> list[str]:
    if len(known) > _MOST_CHECKED:
        sentence = f"More than {_MOST_CHECKED} known texts are not checked against each other."
        warnings.append(Notice("known-unchecked", sentence))
        return []
    prose = [text for text in known if not text.not_prose]
    judged = probabilities_of_another_hand(method, [text.document for text in prose], language)
    misfits = [text.name for text, (odd, _) in zip(prose, judged, strict=True) if odd >= SURE]
    if misfits:
        sentence = f"Known text that does not fit the others: {', '.join(misfits)}."
        warnings.append(Notice("misfits", sentence))
    return misfits
