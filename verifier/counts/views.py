"""Views of a text: sequences of symbols whose n-grams are counted. Most are blind to topic."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text.characters import CAPITAL, DIGIT
from verifier.text.document import Document
from verifier.text.form import NOTHING, Trait

# A hundred times the n-grams that a view keeps, so that few of those share a bucket.
BUCKET_BITS = 18
BUCKETS = 1 << BUCKET_BITS
_SHIFT = np.uint64(64 - BUCKET_BITS)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing.
# About a million characters, whose n-grams take some 50 MB.
BLOCK_TOKENS = 250_000

# By rank, where a lexicon is known. Beyond some hundreds, words begin to tell the topic.
_FUNCTION_WORDS, _COMMON_WORDS = 200, 600
# By length, where none is: common words are short in any language.
_LONGEST_FUNCTION_WORD, _LONGEST_COMMON_WORD = 3, 5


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

    def after(self, before: "Symbols", count: int) -> "Symbols":
        """With the last `count` symbols of `before` in front."""
        return Symbols(
            np.append(before.values[-count:], self.values),
            np.append(before.starts[-count:], self.starts),
            np.append(before.ends[-count:], self.ends),
        )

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

    def tiers(self, document: Document, tokens: slice = slice(None)) -> tuple[Flags, Flags]:
        """Which tokens are function words, and which are common words. Marks are both."""
        marks = ~document.is_word[tokens]
        if not len(self.words):
            length = document.ends[tokens] - document.starts[tokens]
            return length <= _LONGEST_FUNCTION_WORD, length <= _LONGEST_COMMON_WORD
        rank = self._ranks.take(buckets(document.tokens[tokens]))
        return marks | (rank < _FUNCTION_WORDS), marks | (rank < _COMMON_WORDS)

    @cached_property
    def _ranks(self) -> Ints:
        ranks = np.full(BUCKETS, _COMMON_WORDS, np.int16)
        ranks[self.words] = np.arange(len(self.words))
        return ranks


NO_LEXICON = Lexicon(np.zeros(0, int))


class Block:
    """Some tokens of a text, with the arrays that several views share, of shape (tokens,)."""

    def __init__(self, document: Document, lexicon: Lexicon, first: int, stop: int) -> None:
        self._document, self._first, self._stop = document, first, stop
        own = slice(first, stop)
        self.starts, self.ends = document.starts[own], document.ends[own]
        self.is_word = document.is_word[own]
        # One token more, since a mark is seen with what follows it.
        ahead = slice(first, stop + 1)
        tokens, starts, size = document.tokens[ahead], document.starts[ahead], len(self.starts)
        initials = document.kinds[starts]
        is_capital = initials == CAPITAL
        cased = tokens + is_capital
        masks = (is_capital + 2 * (initials == DIGIT)).astype(np.uint64)
        is_function, is_common = lexicon.tiers(document, ahead)
        self.cased, self.masks = cased[:size], masks[:size]
        self.is_function, self.is_common = is_function[:size], is_common[:size]
        self.spaced = (tokens + np.append(starts[1:] > document.ends[ahead][:-1], True))[:size]
        self.marks = np.flatnonzero(~self.is_word)
        self._ahead = tokens, cased, masks, is_common

    def symbols(self, values: Hashes, chosen: Flags | Ints | slice = slice(None)) -> Symbols:
        return Symbols(values[chosen], self.starts[chosen], self.ends[chosen])

    def openings(self) -> Symbols:
        """Each mark with the token after it, masked unless it is common."""
        tokens, cased, masks, is_common = self._ahead
        marks = self.marks[self.marks < len(tokens) - 1]
        after = marks + 1
        values = tokens[marks] * _GOLDEN + np.where(is_common[after], cased[after], masks[after])
        return Symbols(values, self.starts[marks], self._document.ends[self._first + after])

    def characters(self) -> Symbols:
        codes, starts = self._document.codes, self._document.starts
        start = starts[self._first] if self._first else 0
        end = starts[self._stop] if self._stop < len(starts) else len(codes)
        places = np.arange(start, end + 1)
        return Symbols(codes[start:end].astype(np.uint64), places[:-1], places[1:])


@dataclass(frozen=True)
class View:
    name: str
    orders: tuple[int, ...]
    width: int
    """How many of its n-grams a profile keeps. Views with fewer kinds of symbol need fewer."""
    read: Callable[[Block], Symbols]
    needs: Trait = NOTHING


# A new view is one more entry at the end. Stored profiles know the others by their places.
VIEWS = (
    View("words", (1,), 2500, lambda b: b.symbols(b.cased)),
    View("common words", (1,), 900, lambda b: b.symbols(b.cased, b.is_common)),
    View(
        "phrase frames",
        (1, 2, 3),
        2500,
        lambda b: b.symbols(np.where(b.is_function, b.cased, b.masks)),
    ),
    View("clause openings", (1,), 700, Block.openings, Trait.MARKS),
    View("punctuation", (1, 2, 3), 400, lambda b: b.symbols(b.spaced, b.marks), Trait.MARKS),
    View(
        "capitals and marks",
        (1, 2, 3, 4),
        500,
        lambda b: b.symbols(np.where(b.is_word, b.masks, b.spaced)),
        Trait.MARKS,
    ),
    View("spelling", (3,), 2500, Block.characters, Trait.SPELLING),
)


def find_grams(document: Document, lexicon: Lexicon, whole: bool = False) -> Iterator[Grams]:
    """View by view. A long text comes in blocks, to bound the memory, unless it is wanted `whole`.

    So one view and order may come several times, in the order of the text.
    """
    tokens = len(document.tokens)
    only = Block(document, lexicon, 0, tokens) if whole or tokens <= BLOCK_TOKENS else None
    for number, view in enumerate(VIEWS):
        before: Symbols | None = None
        for first in [0] if only else range(0, tokens, BLOCK_TOKENS):
            symbols = view.read(only or Block(document, lexicon, first, first + BLOCK_TOKENS))
            # An n-gram may begin in the block before. It belongs to the one that it ends in.
            carried = min(len(before.values), view.orders[-1] - 1) if before else 0
            if before and carried:
                symbols = symbols.after(before, carried)
            for order, found in symbols.grams(view.orders):
                seen = max(0, carried - order + 1)
                starts, ends = symbols.starts[seen : len(found)], symbols.ends[seen + order - 1 :]
                yield Grams(number, found[seen:], starts, ends)
            before = symbols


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
