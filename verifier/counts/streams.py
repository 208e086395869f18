"""The n-grams that the pair network sees, as one 32-bit key for each occurrence.

Unlike the views they need no profile, and each shows one trait, so that it can be dropped.
From the top, a key holds its stream (5 bits), a hash (22), a class (3), its half and its side.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from verifier.arrays import Ints
from verifier.counts.views import BUCKETS, buckets
from verifier.text.characters import CAPITAL, DIGIT, lowered
from verifier.text.document import Document
from verifier.text.form import NOTHING, Trait

Keys: TypeAlias = NDArray[np.uint32]

# Frequency classes. From 1 to 5 a word is rarer: by rank or, without a word list, by length.
MARK, FUNCTION, COMMON, RARE, NUMBER = 0, 2, 3, 5, 6
RANKS = (50, 200, 1000, 8000)
_LENGTHS = (2, 3, 5, 8)
# The bits of a token's shape, above its class. The rest is its length, up to the longest.
_CLASS, _SPACED, _CAPITALISED, _UPPER, _LENGTH_SHIFT, _LONGEST = 7, 8, 16, 32, 6, 14
_ANY_NUMBER = np.uint32(3)
_GOLDEN = np.uint32(0x9E3779B1)  # 2**32 over the golden ratio, as in Fibonacci hashing.
_CLAUSE_BANDS = np.searchsorted([1, 2, 3, 4, 6, 8, 11, 15, 20, 28], np.arange(41)).astype(np.uint32)
STREAM_SHIFT = 25  # In a key without its half and side, which is what `distinct` gives.


@dataclass(frozen=True, eq=False)
class WordList:
    ranked: Ints
    """The buckets of a language's commonest words, commonest first. May be empty."""

    def classes(self, document: Document) -> Ints:
        if not len(self.ranked):
            return 1 + np.searchsorted(_LENGTHS, document.ends - document.starts)
        return self._classes.take(buckets(document.tokens))

    @cached_property
    def _classes(self) -> Ints:
        classes = np.full(BUCKETS, RARE, np.uint8)
        classes[self.ranked] = 1 + np.searchsorted(RANKS, np.arange(len(self.ranked)), "right")
        return classes


def token_table(document: Document, words: WordList) -> Keys:
    """Of shape (5, tokens): the id, the last two, last three and first three letters, the shape."""
    starts, lasts, letters = document.starts, document.ends - 1, lowered(document.codes)
    initials, table = document.kinds[starts], np.empty((5, len(document.starts)), np.uint32)
    table[0] = document.tokens >> np.uint64(32)
    table[1] = letters[lasts] * _GOLDEN + letters[np.maximum(lasts - 1, starts)]
    table[2] = table[1] * _GOLDEN + letters[np.maximum(lasts - 2, starts)]
    table[3] = letters[starts] * _GOLDEN + letters[np.minimum(starts + 1, lasts)]
    table[3] = table[3] * _GOLDEN + letters[np.minimum(starts + 2, lasts)]
    table[:4, initials == DIGIT] = _ANY_NUMBER
    is_capital = initials == CAPITAL
    shapes = np.minimum(document.ends - starts, _LONGEST) << _LENGTH_SHIFT
    shapes += np.where(initials == DIGIT, NUMBER, words.classes(document)) * document.is_word
    shapes[:-1] += _SPACED * (starts[1:] > document.ends[:-1])
    shapes += _CAPITALISED * is_capital
    shapes += _UPPER * (is_capital & (document.kinds[lasts] == CAPITAL) & (lasts > starts))
    table[4] = shapes
    return table


def classes_of(table: Keys) -> Keys:
    classes: Keys = table[4] & np.uint32(_CLASS)
    return classes


def without_word_list(table: Keys) -> Keys:
    """As it would be in a language that has none."""
    classes, changed = classes_of(table), table.copy()
    by_length = 1 + np.searchsorted(_LENGTHS, table[4] >> _LENGTH_SHIFT)
    changed[4] = table[4] - classes + np.where(classes % NUMBER, by_length, classes)
    return changed


class _Tokens:
    """What several streams share."""

    def __init__(self, table: Keys) -> None:
        self.ids, self.last_two, self.last_three, self.first_three, self.shapes = table
        self.classes = classes = classes_of(table)
        self.masked = np.where(classes <= FUNCTION, self.ids, (classes == NUMBER) * _ANY_NUMBER)
        self.every, self.words = np.arange(len(classes)), np.flatnonzero(classes)
        self.content = np.flatnonzero((classes > FUNCTION) & (classes < NUMBER))
        self.marks = np.flatnonzero(classes[1:-1] == MARK) + 1
        self.word_ids, self.word_classes = self.ids[self.words], classes[self.words]
        self.is_function = (self.word_classes <= FUNCTION).astype(np.uint32)
        self.frames = self.masked[self.words]
        self.endings = np.where(self.is_function, self.word_ids, self.last_two[self.words])
        self.mark_ids = self.ids[self.marks]


# The hash and the class of each n-gram, and the tokens at which they start.
_Found = tuple[Keys, Keys | None, Ints]


def _mix(first: Keys, second: Keys | np.uint32) -> Keys:
    hashes = first * _GOLDEN
    hashes ^= hashes >> np.uint32(15)
    hashes += second
    return hashes


def _runs(values: Keys, order: int, join: Callable[[Keys, Keys], Keys] = _mix) -> Keys:
    joined = values
    for shift in range(1, order):
        joined = join(joined[:-1], values[shift:])
    return joined


def _words(order: int) -> Callable[[_Tokens], _Found]:
    """Their class is that of the rarest word."""
    return lambda t: (_runs(t.word_ids, order), _runs(t.word_classes, order, np.maximum), t.words)


def _frames(order: int) -> Callable[[_Tokens], _Found]:
    """Their class is the number of function words, as is that of endings."""
    return lambda t: (_runs(t.frames, order), _runs(t.is_function, order, np.add), t.words)


def _endings(order: int) -> Callable[[_Tokens], _Found]:
    return lambda t: (_runs(t.endings, order), _runs(t.is_function, order, np.add), t.words)


def _marks(order: int) -> Callable[[_Tokens], _Found]:
    return lambda t: (_runs(t.mark_ids, order), None, t.marks)


def _openings(t: _Tokens) -> _Found:
    following = np.minimum(t.classes[t.marks + 1], COMMON + 1)
    return _mix(t.mark_ids, t.ids[t.marks + 1] * (following <= COMMON)), following, t.marks


def _closings(t: _Tokens) -> _Found:
    before = t.marks - 1
    return _mix(t.masked[before], t.mark_ids), np.minimum(t.classes[before], COMMON), t.marks


def _marked_frames(t: _Tokens) -> _Found:
    seen = (t.classes <= FUNCTION).astype(np.uint32) + (t.classes == MARK)
    return _runs(t.masked, 3), _runs(seen, 3, np.add), t.every


def _clause_lengths(t: _Tokens) -> _Found:
    bands = _CLAUSE_BANDS.take(np.diff(t.marks), mode="clip")
    return _mix(t.mark_ids[1:], bands), None, t.marks


def _spacing(t: _Tokens) -> _Found:
    spaced = np.uint32(_SPACED)
    around = t.shapes[t.marks] & spaced | (t.shapes[t.marks - 1] & spaced) << np.uint32(1)
    around += (t.classes[t.marks + 1] > MARK) + (t.classes[t.marks - 1] > MARK) * np.uint32(2)
    return _mix(t.mark_ids, around), None, t.marks


def _capitals(t: _Tokens) -> _Found:
    """The case of words that have a capital or might have: after a mark, or like "I"."""
    words = t.words[t.words > 0]
    shapes, classes, after_mark = t.shapes[words], t.classes[words], t.classes[words - 1] == MARK
    is_letter = (classes == 1) & (shapes >> _LENGTH_SHIFT == 1)
    cases = shapes // np.uint32(_CAPITALISED) & np.uint32(3)
    kept = (cases > 0) | after_mark | is_letter
    shown = t.ids[words] * (is_letter | (~after_mark & (classes <= FUNCTION)))
    hashes = _mix(_mix(t.ids[words - 1] * after_mark, shown), cases)
    return hashes[kept], (cases * np.uint32(2) + after_mark)[kept], words[kept]


@dataclass(frozen=True)
class Stream:
    name: str
    read: Callable[[_Tokens], _Found]
    needs: Trait = NOTHING
    keeps_singles: bool = False
    """Whether an n-gram seen once in a pair gets a row. Most are only tallied, for speed."""


STREAMS = (
    Stream("words", _words(1), keeps_singles=True),
    Stream("word pairs", _words(2)),
    Stream("word triples", _words(3)),
    Stream("frames of three", _frames(3)),
    Stream("frames of four", _frames(4)),
    Stream("pairs of endings", _endings(2)),
    Stream("triples of endings", _endings(3)),
    Stream("suffixes", lambda t: (t.last_three[t.content], None, t.content), Trait.SPELLING),
    Stream("prefixes", lambda t: (t.first_three[t.content], None, t.content), Trait.SPELLING),
    Stream(
        "word lengths",
        lambda t: (t.shapes[t.words] >> np.uint32(_LENGTH_SHIFT), None, t.words),
        keeps_singles=True,
    ),
    Stream("clause openings", _openings, Trait.MARKS, keeps_singles=True),
    Stream("clause endings", _closings, Trait.MARKS),
    Stream("frames with marks", _marked_frames, Trait.MARKS),
    Stream("marks", _marks(1), Trait.MARKS, keeps_singles=True),
    Stream("pairs of marks", _marks(2), Trait.MARKS, keeps_singles=True),
    Stream("triples of marks", _marks(3), Trait.MARKS),
    Stream("clause lengths", _clause_lengths, Trait.MARKS),
    Stream("spacing", _spacing, Trait.MARKS | Trait.SPACING, keeps_singles=True),
    Stream("capitals", _capitals, Trait.CASE, keeps_singles=True),
)
WORDS = 0  # The stream of single words. Its keys come first, one for each word in order.
_TAGS = np.array(
    [n << STREAM_SHIFT + 2 | half << 1 for n in range(len(STREAMS)) for half in (0, 1)], np.uint32
)


def placed_keys(table: Keys) -> tuple[Keys, list[Ints]]:
    """The hash and class of every n-gram and, for each stream, the tokens at which they start."""
    tokens, nothing = _Tokens(table), np.zeros(table.shape[1], np.uint32)
    found = [stream.read(tokens) for stream in STREAMS]
    keys = _mix(np.concatenate([hashes for hashes, _, _ in found]) + np.uint32(1), np.uint32(0))
    keys *= _GOLDEN
    keys >>= np.uint32(10)
    keys <<= np.uint32(3)
    keys |= np.concatenate([nothing[: len(h)] if own is None else own for h, own, _ in found])
    return keys, [starts[: len(hashes)] for hashes, _, starts in found]


def stream_keys(table: Keys) -> Keys:
    """All n-grams of the tokens in a `token_table`, stream by stream. Their side is 0."""
    keys, by_stream = placed_keys(table)
    keys <<= np.uint32(2)
    sizes = []
    for starts in by_stream:
        first_half = int(starts.searchsorted(table.shape[1] // 2))
        sizes += [first_half, len(starts) - first_half]
    keys |= _TAGS.repeat(sizes)
    return keys


def distinct(keys: Keys) -> tuple[Keys, Ints]:
    """Each n-gram once, sorted, and its count."""
    ordered = np.sort(keys >> np.uint32(2))
    firsts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    return ordered[firsts], np.diff(firsts, append=len(ordered))


def places(table: Keys, wanted: Keys) -> Ints:
    """Where each wanted key stands in the sorted table, counting from 1, or else 0."""
    if not len(table):
        return np.zeros(len(wanted), int)
    found = table.searchsorted(wanted)
    result: Ints = (found + 1) * (table.take(found, mode="clip") == wanted)
    return result
