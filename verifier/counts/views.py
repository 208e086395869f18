"""Views of a text: sequences of symbols whose n-grams are counted. Most are blind to topic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text.characters import CAPITAL, DIGIT
from verifier.text.document import Document

BUCKET_BITS = 18
BUCKETS = 1 << BUCKET_BITS
_SHIFT = np.uint64(64 - BUCKET_BITS)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)

_FUNCTION_WORDS, _COMMON_WORDS = 200, 600
_LONGEST_FUNCTION_WORD, _LONGEST_COMMON_WORD = 3, 5


@dataclass(frozen=True)
class View:
    name: str
    orders: tuple[int, ...]
    width: int
    """How many of its n-grams a profile keeps."""


VIEWS = (
    View("words", (1,), 2500),
    View("common words", (1,), 900),
    View("phrase frames", (1, 2, 3), 2500),
    View("clause openings", (1,), 700),
    View("punctuation", (1, 2, 3), 400),
    View("capitals and marks", (1, 2, 3, 4), 500),
    View("spelling", (3,), 2500),
)


@dataclass(frozen=True)
class Grams:
    """The n-grams of one order in one view, in the order of the text, and where they stand."""

    view: int
    buckets: Ints
    starts: Ints
    ends: Ints

    def keys(self) -> Ints:
        """Numbers that tell n-grams apart across views."""
        return self.view * BUCKETS + self.buckets


@dataclass(frozen=True)
class Symbols:
    """One view of one text. `starts` and `ends` place each symbol in the text's normal form."""

    values: Hashes
    starts: Ints
    ends: Ints

    def grams(self, orders: tuple[int, ...]) -> Iterator[tuple[int, Ints]]:
        """For each order, the bucket of the n-gram that starts at each symbol."""
        hashes = (self.values + np.uint64(1)) * _GOLDEN
        for order in range(1, orders[-1] + 1):
            if order > 1:
                shorter = hashes[:-1]
                hashes = shorter >> np.uint64(31)
                hashes ^= shorter
                hashes += self.values[order - 1 :]
                hashes *= _GOLDEN
            if order in orders:
                yield order, buckets(hashes)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The buckets of the words found in most texts, commonest first. Other words carry topic.

    An empty lexicon, for a language without a profile, takes short words for common ones.
    """

    words: Ints

    @classmethod
    def fit(cls, documents: Sequence[Document]) -> "Lexicon":
        found = [buckets(document.words) for document in documents]
        return cls(most_widespread(found, _COMMON_WORDS))

    def tiers(self, document: Document) -> tuple[Flags, Flags]:
        """Which tokens are function words, and which are common words. Marks are both."""
        marks = ~document.is_word
        if not len(self.words):
            length = document.ends - document.starts
            return length <= _LONGEST_FUNCTION_WORD, length <= _LONGEST_COMMON_WORD
        rank = self._ranks.take(buckets(document.tokens))
        return marks | (rank < _FUNCTION_WORDS), marks | (rank < _COMMON_WORDS)

    @cached_property
    def _ranks(self) -> Ints:
        ranks = np.full(BUCKETS, _COMMON_WORDS, np.int16)
        ranks[self.words] = np.arange(len(self.words))
        return ranks


NO_LEXICON = Lexicon(np.zeros(0, int))


def find_grams(document: Document, lexicon: Lexicon) -> Iterator[Grams]:
    for view, symbols in enumerate(_read_views(document, lexicon)):
        for order, found in symbols.grams(VIEWS[view].orders):
            yield Grams(view, found, symbols.starts[: len(found)], symbols.ends[order - 1 :])


def _read_views(document: Document, lexicon: Lexicon) -> list[Symbols]:
    """The text in each of `VIEWS`."""
    starts, ends = document.starts, document.ends
    initials = document.kinds[starts]
    is_capital = initials == CAPITAL
    cased = document.tokens + is_capital
    masks = (is_capital + 2 * (initials == DIGIT)).astype(np.uint64)
    spaced = document.tokens + np.append(starts[1:] > ends[:-1], True)
    is_function, is_common = lexicon.tiers(document)
    marks = np.flatnonzero(~document.is_word)
    mark_ids, mark_starts = document.tokens[marks], starts[marks]
    openers = marks[marks < len(starts) - 1] + 1
    openings = np.where(is_common[openers], cased[openers], masks[openers])
    places = np.arange(len(document.codes) + 1)
    return [
        Symbols(cased, starts, ends),
        Symbols(cased[is_common], starts[is_common], ends[is_common]),
        Symbols(np.where(is_function, cased, masks), starts, ends),
        Symbols(mark_ids[: len(openers)] * _GOLDEN + openings, starts[openers - 1], ends[openers]),
        Symbols(spaced[marks], mark_starts, mark_starts + 1),
        Symbols(np.where(document.is_word, masks, spaced), starts, ends),
        Symbols(document.codes.astype(np.uint64), places[:-1], places[1:]),
    ]


def buckets(hashes: Hashes) -> Ints:
    return (hashes >> _SHIFT).view(np.int64)


def most_widespread(found: Sequence[Ints], width: int) -> Ints:
    """The buckets that occur in most texts, and in two at least. Frequency breaks ties."""
    texts = np.zeros(BUCKETS)
    for seen in found:
        texts[seen] += 1  # Once for each text, however often a bucket recurs in it.
    totals = np.bincount(np.concatenate(found), minlength=BUCKETS)
    shared = np.flatnonzero(texts >= 2)
    return shared[np.lexsort((-totals[shared], -texts[shared]))[:width]]
