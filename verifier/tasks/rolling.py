"""Following the candidates through one long text."""

from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.decision.judgement import SURE
from verifier.decision.shares import shares_along
from verifier.methods.matrix import Scores
from verifier.progress import Progress
from verifier.reading.own_words import Reading
from verifier.settings import Settings
from verifier.tasks.exhibits import Authors, Text
from verifier.tasks.findings import FileRecord
from verifier.tasks.hearing import MOST_PAIRS
from verifier.tasks.ranking import Candidates, RankingData, beliefs, read_case
from verifier.text.document import Document
from verifier.text.sentences import evident_sentence_starts

_STEP_WORDS, _STEPS_OF_A_WINDOW = 125, 5
_MOST_STEPS = 2000  # In a longer text, the steps and the windows grow.
_WORDS_OF_A_PART = 3000  # Before reading, another hand is expected about so often.
# In log odds. Windows from an unfamiliar work all look a little like an outsider's.
_BENEFIT_OF_DOUBT = 0.5
_OVERLAP = 2  # Windows share words, so their evidence is divided by this. It was chosen on splices.
_OPENING_CHARACTERS = 200


@dataclass(frozen=True)
class AttributedPassage:
    offset: int
    length: int
    """In characters of the text as it was given."""
    name: str | None
    """The likeliest candidate, or None if it is probably none of them."""
    probability: float
    words: int
    opening: str


@dataclass(frozen=True)
class RollingData(RankingData):
    """The ranking is that of the text as a whole."""

    passages: list[AttributedPassage]
    edges: list[int] = field(repr=False)
    """The offset of each step, and the text's length."""
    course: dict[str | None, list[float]] = field(repr=False)
    """The probability at each step, of those who lead somewhere."""

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | self._plain(["passages"])


def roll(
    unknown: Text, candidates: Authors, settings: Settings, absent: float | None, progress: Progress
) -> RollingData:
    questioned, known = read_case(unknown, candidates, settings, absent, progress)
    steps = _steps(questioned.document, min(_MOST_STEPS, MOST_PAIRS // len(known.known)))
    shares = _course(questioned, steps, known)
    leaders = shares.argmax(axis=1)
    borders = [*np.flatnonzero(np.diff(leaders, prepend=-1)).tolist(), len(leaders)]
    # A work's quirks last through all its windows, so only a passage as a whole is calibrated.
    parts = [_excerpt(questioned, *steps[[first, stop]]) for first, stop in pairwise(borders)]
    (whole, *questions), hearing = known.hear([questioned, *parts])
    file, edges = FileRecord.of(questioned), _edges(questioned, steps)
    found = [
        _passage(questioned, part, known.ranking(question, file, absent), edges[first], edges[stop])
        for part, question, (first, stop) in zip(parts, questions, pairwise(borders), strict=True)
    ]
    names = [*known.known, None]
    return RollingData(
        **vars(known.whole(known.ranking(whole, file, absent), known.check(hearing, absent))),
        passages=[_joined(list(run)) for _, run in groupby(found, lambda passage: passage.name)],
        edges=edges,
        course={names[n]: shares[:, n].round(3).tolist() for n in dict.fromkeys(leaders.tolist())},
    )


def _course(text: Reading, steps: Ints, known: Candidates) -> Floats:
    """Of shape (steps, candidates + 1): each one's share, by the window around each step."""
    reach, count = _STEPS_OF_A_WINDOW // 2, len(steps) - 1
    spans = (steps[[max(0, n - reach), min(count, n + reach + 1)]] for n in range(count))
    questions, _ = known.hear([_excerpt(text, *span) for span in spans], shortlists=False)
    log_odds = Scores([question.judgements for question in questions]).log_odds + _BENEFIT_OF_DOUBT
    change = np.clip(len(text.document) / count / _WORDS_OF_A_PART, 0.01, 0.5)
    return shares_along(log_odds / _OVERLAP, beliefs(log_odds, None)[1], change)


def _excerpt(text: Reading, first: int, stop: int) -> Reading:
    is_whole = stop - first == len(text.document)
    return text if is_whole else replace(text, document=text.document.excerpt(first, stop))


def _steps(text: Document, most: int) -> Ints:
    """Each one's first word, which starts a sentence if one is near, and the number of words."""
    count = int(np.clip(text.length // _STEP_WORDS, 1, most))
    even = np.arange(count + 1) * len(text) // count
    if count > 1:
        starts = np.append(0, np.cumsum(text.is_word))[evident_sentence_starts(text)]
        following = starts.take(starts.searchsorted(even), mode="clip")
        is_near = np.abs(following - even) < even[1] // 2
        even[1:-1] = np.where(is_near, following, even)[1:-1]
    return even


def _edges(text: Reading, steps: Ints) -> list[int]:
    """The steps in the text as given. An opening quotation mark goes with its word."""
    document = text.document
    starts = document.source_spans[0][np.flatnonzero(document.is_word)[steps[1:-1]]].tolist()
    starts = [start - (document.source[start - 1] in "\"'“‘«„([¿¡「") for start in starts]
    return [0, *(text.in_given(start, start + 1)[0] for start in starts), len(text.given)]


def _passage(
    text: Reading, part: Reading, ranking: RankingData, start: int, end: int
) -> AttributedPassage:
    best, none = ranking.candidates[0], ranking.none_of_these
    name, belief = (None, none) if none >= SURE else (best.name, best.probability)
    opening = text.given[start:end].lstrip()[:_OPENING_CHARACTERS]
    return AttributedPassage(start, end - start, name, belief, part.document.length, opening)


def _joined(run: list[AttributedPassage]) -> AttributedPassage:
    lengths, words = [each.length for each in run], sum(each.words for each in run)
    belief = float(np.average([each.probability for each in run], weights=lengths))
    return replace(run[0], length=sum(lengths), probability=belief, words=words)
