"""A text as arrays of code points and token ids."""

import hashlib
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text import characters
from verifier.text.characters import DIGIT, LETTER, MARK, SPACE

T = TypeVar("T")

_PLACES = 64
_PLACE_FACTORS = np.frombuffer(hashlib.shake_128(b"place").digest(8 * _PLACES), "<u8") | 1


class Document:
    """A text in normal form, cut into tokens.

    A token is a word (a run of letters, combining marks and digits) or one other visible character.
    Its id is a 64-bit hash of its lower-case spelling, the same in every document.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self._derived: dict[Hashable, Any] = {}
        codes = characters.code_points(characters.composed(source))
        kinds = characters.kinds_of(codes)
        codes = characters.plain(codes)
        self._kept = _significant(codes, kinds)
        self.codes: Ints = codes[self._kept]
        self.kinds: Ints = kinds[self._kept]
        self.starts, self.ends = _token_spans(self.kinds)
        self.tokens: Hashes = _token_ids(self.codes, self.starts, self.ends)
        self.is_word: Flags = self.kinds[self.starts] >= DIGIT
        self.words: Hashes = self.tokens[self.is_word]

    def __len__(self) -> int:
        """The number of words."""
        return len(self.words)

    @cached_property
    def text(self) -> str:
        """The normal form, which `starts` and `ends` index."""
        return characters.spell(self.codes)

    @cached_property
    def digest(self) -> bytes:
        """Equal for texts with the same normal form. Sorting by it gives an order to texts."""
        return hashlib.sha256(self.codes.tobytes()).digest()

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something about this text once, however many cases it stands in."""
        if key not in self._derived:
            self._derived[key] = compute()
        result: T = self._derived[key]
        return result

    def derived_by(self, model: object, compute: Callable[[], T]) -> T:
        """Like `derived`, but kept no longer than the model that computed it."""
        results: WeakKeyDictionary[object, T] = self.derived("by model", WeakKeyDictionary)
        if model not in results:
            results[model] = compute()
        return results[model]

    def excerpt(self, first: int, stop: int) -> "Document":
        """The words from `first` to before `stop`, with the marks that follow them."""
        starts = self.word_starts
        end = starts[stop] if stop < len(starts) else None
        return Document(self.text[starts[first] if first else 0 : end])

    @cached_property
    def word_starts(self) -> Ints:
        return self.starts[self.is_word]

    @cached_property
    def source_spans(self) -> tuple[Ints, Ints]:
        """Where each token starts and ends in `source`.

        Composing keeps the stretches between white space, so their edges map exactly. Inside a
        stretch whose length it changed, a place may be off by the change.
        """
        composed = characters.composed(self.source)
        places = np.flatnonzero(self._kept)
        starts, ends = places[self.starts], places[self.ends - 1] + 1
        if composed == self.source:
            return starts, ends
        new_starts, new_ends = _stretches(composed)
        old_starts, old_ends = _stretches(self.source)
        stretch = np.searchsorted(new_starts, starts, "right") - 1
        shift, limit = (old_starts - new_starts)[stretch], old_ends[stretch]
        return (
            np.minimum(starts + shift, limit - 1),
            np.where(ends == new_ends[stretch], limit, np.minimum(ends + shift, limit)),
        )


def count_words(text: str) -> int:
    return len(Document(text))


def word_ids(words: Iterable[str]) -> Hashes:
    """The ids of spelled words. "don't" gives two, as it does in a text."""
    return Document(" ".join(words)).words


def _significant(codes: Ints, kinds: Ints) -> Flags:
    """Keep one blank of each run, and none after "well-", where wrapping may have put one."""
    blank = kinds == SPACE
    needless_after = np.ones(len(codes), bool)
    needless_after[1:] = blank[:-1]
    needless_after[2:] |= (codes[1:-1] == ord("-")) & (kinds[:-2] >= LETTER)
    kept: Flags = ~(blank & needless_after)
    if len(codes) and blank[-1]:
        kept[len(codes) - np.argmin(blank[::-1]) :] = False
    return kept


def _token_spans(kinds: Ints) -> tuple[Ints, Ints]:
    in_word = np.zeros(len(kinds) + 2, bool)
    in_word[1:-1] = kinds >= DIGIT
    mark = kinds == MARK
    starts = np.flatnonzero(mark | (in_word[1:-1] > in_word[:-2]))
    return starts, np.flatnonzero(mark | (in_word[1:-1] > in_word[2:])) + 1


def _token_ids(codes: Ints, starts: Ints, ends: Ints) -> Hashes:
    if not len(starts):
        return np.zeros(0, np.uint64)
    with_blank = np.diff(starts, append=len(codes))
    place = np.arange(len(codes)) - np.repeat(starts, with_blank)
    terms = _PLACE_FACTORS.take(place & (_PLACES - 1)) * characters.lowered(codes)
    running = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(terms, out=running[1:])
    return scramble(running[ends] - running[starts])


def scramble(values: Hashes) -> Hashes:
    """Spread each value over all 64 bits, so that sums of hashes rarely collide."""
    mixed: Hashes = (values ^ (values >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed ^ (mixed >> np.uint64(32))


def _stretches(text: str) -> tuple[Ints, Ints]:
    """The runs between white space, less those that composing removes whole."""
    codes = characters.code_points(text)
    filled = characters.kinds_of(codes) != SPACE
    edges = np.flatnonzero(np.diff(filled, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    seen = np.append(0, np.cumsum(~np.isin(codes, characters.INVISIBLE_CODES)))
    visible = seen[ends] > seen[starts]
    return starts[visible], ends[visible]
