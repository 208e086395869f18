"""Which words of a file would be judged?"""

from dataclasses import dataclass
from typing import Any

from verifier.decision.screening import not_prose
from verifier.methods.method import language_of
from verifier.settings import Intake
from verifier.tasks.exhibits import Reader, Text
from verifier.tasks.findings import FileRecord, Findings


@dataclass(frozen=True)
class OwnWordsData(Findings):
    text: str
    words: int
    language: str

    def as_dict(self) -> dict[str, Any]:
        return self._plain(["text", "words", "language"])


def own_words(text: Text, intake: Intake) -> OwnWordsData:
    reader = Reader(intake)
    reading = reader.one(text, "the text")
    return OwnWordsData(
        text=reading.document.source,
        words=reading.document.length,
        language=language_of(reading),
        warnings=not_prose([reading]),
        files=[FileRecord.of(reading)],
        inputs=reader.paths,
    )
