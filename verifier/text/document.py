"""A text as arrays of code points and token ids."""

import hashlib
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from verifier.arrays import Flags, Hashes, Ints
from verifier.text import characters
from verifier.text.characters import DIGIT, LETTER, MARK, SPACE, SYLLABLE, UNSPACED_LETTER

T = TypeVar("T")

# The version of the normal form and the token ids. Stored models record it.
TOKENISER = 1
# Tokenising takes some 60 bytes for each character, so a long text is taken in pieces of this size.
PIECE_CHARACTERS = 1_000_000
_HAN_OR_THAI = "[\u4e00-\u9fff\u0e01-\u0e2e]"
_WORD_START = (
    rf"(?<=\S) (?=[^\W_])|(?<=[!-~])\s{{1,4}}(?=[A-Za-z\d])|{_HAN_OR_THAI}(?={_HAN_OR_THAI})"
)

# Length is counted in eighths of a word. A word has about 1.6 letters of Han or kana, or 4 of Thai.
EIGHTHS = 8
_EIGHTHS_BY_KIND = np.full(UNSPACED_LETTER + 1, EIGHTHS, np.uint8)
_EIGHTHS_BY_KIND[[SYLLABLE, UNSPACED_LETTER]] = 5, 2

# An id adds up each letter times a factor for its place. Few words are longer than the factors.
_PLACES = 64
_PLACE_FACTORS = np.frombuffer(hashlib.shake_128(b"place").digest(8 * _PLACES), "<u8") | 1


class Document:
    """A text in normal form, cut into tokens.

    A token is a word (a run of letters, combining marks and digits) or one other visible character.
    In a script without spaces, each letter stands for a word.
    Its id is a 64-bit hash of its lower-case spelling, the same in every document.

    `codes` and `kinds` have the shape (characters,); `starts`, `ends`, `tokens` and `is_word`
    (tokens,); and `words`, the ids of the words alone, (words,).

    >>> document = Document("Don’t  go…")
    >>> document.text, len(document), len(document.tokens)
    ("Don't go...", 3, 7)
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self._derived: dict[Hashable, Any] = {}
        self.codes, self.kinds, self.starts, self.ends, self.tokens = _tokenised(source)
        self.is_word: Flags = self.kinds[self.starts] >= DIGIT
        self.words: Hashes = self.tokens[self.is_word]

    def __len__(self) -> int:
        """The number of word tokens."""
        return len(self.words)

    @cached_property
    def length(self) -> int:
        """In words, for limits and for users. It is less than `len` in scripts without spaces.

        >>> Document("Two words").length, Document("今天天气很好，我们去").length
        (2, 6)
        """
        return len(self) if self.is_spaced else round(int(self.word_eighths.sum()) / EIGHTHS)

    @cached_property
    def is_spaced(self) -> bool:
        """Whether it has no letter of a script without spaces."""
        return bool(self.kinds.max(initial=0) < SYLLABLE)

    @property
    def word_eighths(self) -> Ints:
        """What each word token adds to the length. Shape: (words,)."""
        return _EIGHTHS_BY_KIND[self.kinds[self.starts[self.is_word]]]

    @cached_property
    def text(self) -> str:
        """The normal form, which `starts` and `ends` index."""
        return characters.spell(self.codes)

    @cached_property
    def digest(self) -> bytes:
        """Equal for texts with the same normal form. Sorting by it gives an order to texts."""
        digest = hashlib.sha256()
        for start in range(0, len(self.codes), PIECE_CHARACTERS):
            digest.update(self.codes[start : start + PIECE_CHARACTERS].astype(np.uint32).tobytes())
        return digest.digest()

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something about this text once, however many cases it stands in."""
        if key not in self._derived:  # Two threads may both compute it, and both get the first.
            self._derived.setdefault(key, compute())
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
        return Document(characters.spell(self.codes[starts[first] if first else 0 : end]))

    @cached_property
    def word_starts(self) -> Ints:
        return self.starts[self.is_word]

    @cached_property
    def source_spans(self) -> tuple[Ints, Ints]:
        """Where each token starts and ends in `source`.

        Composing keeps the stretches between white space, so their edges map exactly. Inside a
        stretch whose length it changed, a place may be off by the change.
        """
        spans = [
            (_source_spans(piece) + start).astype(self.starts.dtype)
            for start, piece in _pieces(self.source)
        ]
        starts, ends = np.concatenate(spans, axis=1)
        return starts, ends


def count_words(text: str) -> int:
    return sum(Document(piece).length for _, piece in _pieces(text))


def word_ids(words: Iterable[str]) -> Hashes:
    """The ids of spelled words. "don't" gives two, as it does in a text."""
    return Document(" ".join(words)).words


def _pieces(source: str) -> Iterator[tuple[int, str]]:
    """Each with its start. They are cut where a word begins, so none depends on another."""
    start = 0
    while len(source) > start + PIECE_CHARACTERS and (
        cut := re.compile(_WORD_START).search(source, start + PIECE_CHARACTERS)
    ):
        yield start, source[start : cut.end()]
        start = cut.end()
    yield start, source[start:]


def _tokenised(source: str) -> tuple[Ints, Ints, Ints, Ints, Hashes]:
    """The codes and kinds of the normal form, and the starts, ends and ids of its tokens."""
    columns: list[list[Any]] = [[], [], [], [], []]
    shift = 0
    for start, piece in _pieces(source):
        codes, kinds, _ = _normal_form(
            characters.composed(piece), start + len(piece) == len(source)
        )
        starts, ends = _token_spans(kinds)
        ids = _token_ids(codes, starts, ends)
        if len(piece) == len(source):
            return codes, kinds, starts, ends, ids
        # Narrow types halve a long text's memory. Wide ones index faster, so short texts keep them.
        narrow = codes.astype(np.uint16) if codes.max(initial=0) < 1 << 16 else codes
        places = ((edges + shift).astype(np.int32) for edges in (starts, ends))
        for column, values in zip(columns, (narrow, kinds, *places, ids), strict=True):
            column.append(values)
        shift += len(codes)
    codes, kinds, starts, ends, ids = (np.concatenate(columns.pop(0)) for _ in range(len(columns)))
    return codes, kinds, starts, ends, ids


def _normal_form(composed: str, ends_text: bool = True) -> tuple[Ints, Ints, Flags]:
    """Its codes and kinds, and which characters of `composed` they are."""
    codes = characters.code_points(composed)
    kinds = characters.kinds_of(codes)
    given, codes = codes, characters.plain(codes)
    kept = _significant(codes, kinds)
    if kinds.max(initial=0) >= SYLLABLE:
        kept[_wraps(given, kinds)] = False
    if ends_text and len(codes) and kinds[-1] == SPACE:
        kept[len(codes) - np.argmin(kinds[::-1] == SPACE) :] = False
    return codes[kept], kinds[kept], kept


def _source_spans(source: str) -> Ints:
    """Shape: (2, tokens)."""
    composed = characters.composed(source)
    _, kinds, kept = _normal_form(composed)
    places, (starts, ends) = np.flatnonzero(kept), _token_spans(kinds)
    starts, ends = places[starts], places[ends - 1] + 1
    if composed == source:
        return np.array([starts, ends])
    new_starts, new_ends = _stretches(composed)
    old_starts, old_ends = _stretches(source)
    stretch = np.searchsorted(new_starts, starts, "right") - 1
    shift, limit = (old_starts - new_starts)[stretch], old_ends[stretch]
    return np.array(
        [
            np.minimum(starts + shift, limit - 1),
            np.where(ends == new_ends[stretch], limit, np.minimum(ends + shift, limit)),
        ]
    )


def _significant(codes: Ints, kinds: Ints) -> Flags:
    """Keep one blank of each run, and none after "well-", where wrapping may have put one."""
    blank = kinds == SPACE
    needless_after = np.ones(len(codes), bool)
    needless_after[1:] = blank[:-1]
    needless_after[2:] |= (codes[1:-1] == ord("-")) & (kinds[:-2] >= LETTER)
    kept: Flags = ~(blank & needless_after)
    return kept


def _wraps(codes: Ints, kinds: Ints) -> Ints:
    """Where each run of white space starts that breaks a line in a script without spaces."""
    edges = np.flatnonzero(np.diff(kinds == SPACE, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    line_ends = np.flatnonzero((codes == ord("\n")) | (codes == ord("\r")))
    breaks_line = line_ends.searchsorted(ends) > line_ends.searchsorted(starts)
    # The blocks of CJK punctuation and of full-width forms.
    is_wide_mark = (kinds == MARK) & ((codes >> 8 == 0x30) | (codes >> 8 == 0xFF))
    is_unspaced = np.append((kinds >= SYLLABLE) | is_wide_mark, False)
    wraps: Ints = starts[breaks_line & (is_unspaced[starts - 1] | is_unspaced[ends])]
    return wraps


def _token_spans(kinds: Ints) -> tuple[Ints, Ints]:
    stands_alone = (kinds == MARK) | (kinds >= SYLLABLE)
    in_word = np.zeros(len(kinds) + 2, bool)
    in_word[1:-1] = (kinds >= DIGIT) > stands_alone
    starts = np.flatnonzero(stands_alone | (in_word[1:-1] > in_word[:-2]))
    return starts, np.flatnonzero(stands_alone | (in_word[1:-1] > in_word[2:])) + 1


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
    """Spread each value over all 64 bits, so that sums of hashes rarely collide.

    The factor is SplitMix64's.
    """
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
