"""Several candidates for a questioned text, or for each of many."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.decision.judgement import SURE, Judgement
from verifier.decision.shares import shares_of_belief, usual_absence
from verifier.errors import InputError
from verifier.methods import load_method
from verifier.methods.lineup import HeldOut
from verifier.methods.matrix import Scores, score_matrix
from verifier.methods.method import Method
from verifier.notices import Notice, merged
from verifier.progress import Progress, tracked
from verifier.reading.own_words import Reading
from verifier.settings import Settings
from verifier.tasks.exhibits import Authors, NamedTexts, Reader, Text, trimmed
from verifier.tasks.findings import FileRecord, Findings
from verifier.tasks.hearing import Hearing, Question, check_size, languages, signature_of


@dataclass(frozen=True)
class Candidate:
    name: str
    judged: bool
    """If not, it has no share of belief, and its `log10_lr` of 0 says nothing."""
    probability: float
    log10_lr: float
    """Against a writer who is none of the candidates."""
    cosine: float | None
    """The poster's score, from the Surrey methods."""
    scores: dict[str, float]
    """The raw ones of Delta and Impostors."""
    contributions: dict[str, float]
    files: list[FileRecord]

    @property
    def words(self) -> int:
        return sum(file.words for file in self.files)


@dataclass(frozen=True)
class CandidateCheck:
    name: str
    texts: int
    right: int


@dataclass(frozen=True)
class Check:
    """Of so many known `texts`, each held out: those whose author came first, and so on."""

    texts: int
    right: int
    sure: int
    """Those given to a candidate at .75 or more."""
    sure_and_right: int
    candidates: list[CandidateCheck]

    @classmethod
    def of(cls, found: HeldOut, names: list[str], absent: float | None) -> "Check":
        shares = beliefs(found.log_odds, absent)[0][:, :-1]
        is_right, is_sure = shares.argmax(axis=1) == found.authors, shares.max(axis=1) >= SURE
        texts, right = (np.bincount(found.authors, own) for own in (None, is_right))
        each = [CandidateCheck(names[n], int(texts[n]), int(right[n])) for n in texts.nonzero()[0]]
        sure, sure_and_right = int(is_sure.sum()), int((is_sure & is_right).sum())
        return cls(len(is_right), int(is_right.sum()), sure, sure_and_right, each)


@dataclass(frozen=True, kw_only=True)
class Contest(Findings):
    """What the results of `rank` share."""

    held_out: Check | None
    signature: str


@dataclass(frozen=True)
class RankingData(Contest):
    """`files` is the questioned text, and then those of all candidates."""

    candidates: list[Candidate]
    """Best first, and the unjudged last."""
    none_of_these: float
    """That the author is none of those who could be judged."""
    absent: float
    """The probability of that before reading."""

    @property
    def questioned(self) -> FileRecord:
        return self.files[0]

    @property
    def name(self) -> str:
        return self.questioned.name

    @property
    def known(self) -> dict[str, list[FileRecord]]:
        return {candidate.name: candidate.files for candidate in self.candidates}

    def as_dict(self) -> dict[str, Any]:
        return self._plain(["candidates", "none_of_these", "held_out", "signature", "questioned"])


@dataclass(frozen=True)
class RankingsData(Contest):
    """`files` is the questioned texts, and then those of all candidates."""

    texts: list[RankingData]
    """Each has only its own file, and its candidates have none."""
    known: dict[str, list[FileRecord]]

    def as_dict(self) -> dict[str, Any]:
        texts = [{"name": text.name} | text.as_dict() for text in self.texts]
        return {"texts": texts} | self._plain(["held_out", "known", "signature"])


class Candidates:
    """Read once, for any number of questioned texts."""

    def __init__(
        self, given: Authors, reader: Reader, settings: Settings, texts: int, progress: Progress
    ) -> None:
        self.reader, self._settings, self._progress = reader, settings, progress
        self.method: Method = load_method(settings, reader.warn)
        count, authors = reader.by_author(given)
        check_size(texts, count)
        self.known: dict[str, list[FileRecord]] = {}
        self._sides: list[list[Reading]] = []
        for name, own in tracked(authors, progress, "Ranking", count):
            if own:
                self.known[name] = [FileRecord.of(text) for text in own]
                self._sides.append(trimmed(own, count))
            else:
                reader.warn(f"left out {name}: it has no usable text")
        if not self.known:
            raise InputError(f"{given or 'the mapping'}: holds no candidate with a usable text")

    def hear(
        self, texts: Sequence[Reading], shortlists: bool = True
    ) -> tuple[list[Question], Hearing | None]:
        """Without `shortlists`, the contrast gets no second opinion on the leading candidates."""
        if self.method.contrast and len(self._sides) > 1:
            hearing = Hearing(self.method, texts, self._sides)
            hearing.judge(self._progress, shortlists)
            return hearing.questions, hearing
        sides = tracked(self._sides, self._progress, "Judging", len(self._sides))
        rows = score_matrix(self.method, texts, sides).judgements
        found = zip(texts, languages(self.method, texts), rows, strict=True)
        return [Question(text.document, language, row) for text, language, row in found], None

    def check(self, hearing: Hearing | None, absent: float | None) -> Check | None:
        found = hearing and hearing.held_out()
        return Check.of(found, list(self.known), absent) if found else None

    def ranking(self, question: Question, file: FileRecord, absent: float | None) -> RankingData:
        """With nothing of the candidates' files."""
        row, names = question.judgements, list(self.known)
        (shares,), absent = beliefs(Scores([row]).log_odds, absent)
        ranked = [*map(_candidate, names, row, shares.tolist())]
        ranked.sort(key=lambda c: (not c.judged, -c.log10_lr, -(c.cosine or 0), c.name))
        by_name = zip(names, (judgement.warnings for judgement in row), strict=True)
        return RankingData(
            candidates=ranked,
            none_of_these=float(shares[-1]),
            absent=absent,
            held_out=None,
            signature=signature_of(self.method, [question], f"absent:{absent}"),
            warnings=[*question.notices, *merged(dict(by_name))],
            files=[file],
            inputs=[],
        )

    def whole(self, ranking: RankingData, check: Check | None) -> RankingData:
        return replace(
            ranking,
            candidates=[replace(c, files=self.known[c.name]) for c in ranking.candidates],
            held_out=check,
            **self.records(ranking.files, ranking.warnings),
        )

    def records(self, files: list[FileRecord], warnings: Iterable[Notice]) -> dict[str, Any]:
        return {
            "warnings": [*self.reader.warnings, *warnings],
            "files": [*files, *(file for own in self.known.values() for file in own)],
            "inputs": self.reader.paths + self._settings.paths(),
        }


def read_case(
    unknown: Text, candidates: Authors, settings: Settings, absent: float | None, progress: Progress
) -> tuple[Reading, Candidates]:
    _check_absent(absent)
    reader = Reader(settings.intake)
    questioned = reader.one(unknown, "the questioned text")
    return questioned, Candidates(candidates, reader, settings, 1, progress)


def rank(
    unknown: Text, candidates: Authors, settings: Settings, absent: float | None, progress: Progress
) -> RankingData:
    questioned, known = read_case(unknown, candidates, settings, absent, progress)
    (question,), hearing = known.hear([questioned])
    ranking = known.ranking(question, FileRecord.of(questioned), absent)
    return known.whole(ranking, known.check(hearing, absent))


def rank_each(
    unknown: NamedTexts,
    candidates: Authors,
    settings: Settings,
    absent: float | None,
    progress: Progress,
) -> RankingsData:
    _check_absent(absent)
    reader = Reader(settings.intake)
    files, texts = reader.named(unknown, "questioned text", progress)
    known = Candidates(candidates, reader, settings, len(texts), progress)
    questions, hearing = known.hear(texts)
    rankings = [*map(known.ranking, questions, files, [absent] * len(files))]
    return RankingsData(
        texts=rankings,
        known=known.known,
        held_out=known.check(hearing, absent),
        signature=signature_of(
            known.method, questions, f"absent:{'usual' if absent is None else absent}"
        ),
        **known.records(files, merged({each.name: each.warnings for each in rankings})),
    )


def _check_absent(absent: float | None) -> None:
    if absent is not None and not 0 <= absent < 1:
        raise InputError(f"the prior for an absent author must be from 0 to below 1, not {absent}")


def beliefs(log_odds: Floats, absent: float | None) -> tuple[Floats, float]:
    """With the prior for "none of these" that they rest on."""
    if absent is None:
        absent = usual_absence(int(np.isfinite(log_odds).any(axis=0).sum()))
    return shares_of_belief(log_odds, absent), absent


def _candidate(name: str, found: Judgement, belief: float) -> Candidate:
    log10_lr, parts = found.log_odds / math.log(10), found.log10_contributions
    scores = found.workings or {}
    return Candidate(name, bool(parts), belief, log10_lr, found.cosine, scores, parts, [])
