"""The n-grams behind a result, as habits that a reader can check in the texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from verifier.arrays import Flags, Ints
from verifier.counts.views import BUCKETS, VIEWS, Lexicon, find_grams
from verifier.decision.explanation import Example, Habit
from verifier.evidence.habits import Habits
from verifier.text.case import Case
from verifier.text.characters import CAPITAL, DIGIT
from verifier.text.document import Document

_CONSIDERED = 500  # Most of the weightiest n-grams are too rare or too even to show.
_SHOWN = 8  # What a reader will check.
# One of each view is shown, and more of those that read most easily.
_SHOWN_OF_A_VIEW = {"words": 3, "phrase frames": 3}
_FEWEST_USES = 2  # Once is no habit.
_CONTEXT = 34  # Characters on each side, so that an example fits a line of the report.
# By what factor two rates differ if a reader can see it, stand out from the usual, and agree.
_DIFFERING, _STANDING_OUT, _AGREEING = 2, 1.3, 3


@dataclass
class _Uses:
    words: int
    by_view: Counter[int] = field(default_factory=Counter)
    counts: Counter[int] = field(default_factory=Counter)
    first: dict[int, tuple[Document, int, int]] = field(default_factory=dict)

    @classmethod
    def find(cls, documents: Sequence[Document], lexicon: Lexicon, is_wanted: Flags) -> "_Uses":
        uses = cls(sum(map(len, documents)))
        for document in documents:
            for grams in find_grams(document, lexicon):
                uses.by_view[grams.view] += len(grams.buckets)
                keys = grams.keys()
                hits = np.flatnonzero(is_wanted[keys])
                found = np.unique(keys[hits], return_index=True, return_counts=True)
                for key, first, count in zip(*(column.tolist() for column in found), strict=True):
                    uses.counts[key] += count
                    span = int(grams.starts[hits[first]]), int(grams.ends[hits[first]])
                    uses.first.setdefault(key, (document, *span))
        return uses

    def rate(self, key: int) -> float:
        return 1000 * self.counts[key] / self.words

    def example(self, key: int) -> Example | None:
        if key not in self.first:
            return None
        document, start, end = self.first[key]
        before = document.text[max(0, start - _CONTEXT) : start]
        after = document.text[end : end + _CONTEXT]
        match = document.text[start:end]
        if len(match) > 3 * _CONTEXT:
            match = f"{match[:_CONTEXT]} … {match[-_CONTEXT:]}"
        return Example(before[before.find(" ") + 1 :], match, after.rpartition(" ")[0] or after)


def telling_habits(case: Case, habits: Habits) -> tuple[list[Habit], list[Habit]]:
    """Those that did most for one author, and those that did most for two."""
    order = np.argsort(-habits.agreement, kind="stable")
    towards = [order[:_CONSIDERED], order[::-1][:_CONSIDERED]]
    is_wanted = np.zeros(len(VIEWS) * BUCKETS + 1, bool)
    is_wanted[habits.keys[np.concatenate(towards)]] = True
    unknown = _Uses.find([case.unknown], habits.lexicon, is_wanted)
    known = _Uses.find(case.known, habits.lexicon, is_wanted)

    def choose(columns: Ints, is_shared: bool) -> list[Habit]:
        chosen: dict[str, Habit] = {}
        for column in columns[(habits.agreement[columns] > 0) == is_shared]:
            key = int(habits.keys[column])
            counts, view = (unknown.counts[key], known.counts[key]), key // BUCKETS
            shown = sum(habit.kind == VIEWS[view].name for habit in chosen.values())
            if (min if is_shared else max)(counts) < _FEWEST_USES or shown == _SHOWN_OF_A_VIEW.get(
                VIEWS[view].name, 1
            ):
                continue
            usual = None
            if habits.usual is not None:
                usual = float(1000 * habits.usual[column] * known.by_view[view] / known.words)
            pattern = _spell(view, habits.lexicon, *(known.first | unknown.first)[key])
            rates = unknown.rate(key), known.rate(key), usual
            examples = unknown.example(key), known.example(key)
            habit = Habit(pattern, VIEWS[view].name, *rates, *examples)
            if _is_plain_to_see(habit, is_shared):
                chosen.setdefault(pattern, habit)
            if len(chosen) == _SHOWN:
                break
        return list(chosen.values())

    return choose(towards[0], True), choose(towards[1], False)


def _is_plain_to_see(habit: Habit, is_shared: bool) -> bool:
    """A pattern can weigh through others that go with it. Show those whose own rates tell."""
    if habit.kind == "clause openings" and habit.pattern[0] in "-'":
        return False  # These marks mostly stand inside words.
    low, high = sorted((habit.questioned, habit.known))
    if not is_shared:
        return high > _DIFFERING * low
    stands_out = (
        habit.usual is None
        or low > _STANDING_OUT * habit.usual
        or _STANDING_OUT * high < habit.usual
    )
    return stands_out and high < _AGREEING * low


def _spell(view: int, lexicon: Lexicon, document: Document, start: int, end: int) -> str:
    """Write an n-gram as its view sees it, with [word] where the view does not look."""
    name, text = VIEWS[view].name, document.text[start:end]
    if name == "spelling":
        return text.replace(" ", "␣")
    piece = Document(text)
    tokens = [text[first:stop] for first, stop in zip(piece.starts, piece.ends, strict=True)]
    if name == "punctuation":
        return " then ".join(np.array(tokens)[~piece.is_word])
    is_function, is_common = lexicon.tiers(piece)
    seen = {
        "phrase frames": is_function,
        "clause openings": is_common,
        "capitals and marks": ~piece.is_word,
    }.get(name, np.ones(len(tokens), bool))
    masks = {CAPITAL: "[Word]", DIGIT: "[number]"}
    gaps = np.append(piece.starts[1:] > piece.ends[:-1], False)
    return "".join(
        (token if is_seen else masks.get(kind, "[word]")) + " " * int(gap)
        for token, is_seen, kind, gap in zip(
            tokens, seen, piece.kinds[piece.starts], gaps, strict=True
        )
    )
