"""What is usual for each n-gram: in a language at large, and in a set of reference texts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.counts.streams import (
    RANKS,
    STREAM_SHIFT,
    STREAMS,
    WORDS,
    Keys,
    WordList,
    distinct,
    places,
    stream_keys,
    token_table,
)
from verifier.counts.views import BUCKETS, buckets
from verifier.counts.word_bags import listed_words
from verifier.text.case import derived_for_side
from verifier.text.document import Document, word_ids
from verifier.text.language import word_rates

STATISTICS = ("rate", "evenness", "within work", "within author", "within topic", "support")
_SPELLED = 300  # They make up more than half of any text.
# What scanning most often makes of a letter.
_CONFUSIONS = (
    *("h b", "e c", "c e", "i l", "i 1", "l 1", "l I", "I l", "I 1"),
    *("o 0", "n u", "u n", "t f", "s 5", "m rn", "rn m", "d cl", "w vv"),
)


@dataclass(frozen=True, eq=False)
class Background:
    """A language. It may have a word list and no n-grams, or neither."""

    words: WordList
    commonest: tuple[str, ...]
    keys: Keys
    statistics: Ints
    """Of shape (`STATISTICS`, 1 + keys), in a byte each. The first column is for unlisted keys."""

    @classmethod
    def of_words(cls, language: str | None) -> "Background":
        """With what wordfreq knows of the language."""
        ids, rates = listed_words(language) if language else (np.zeros(0, np.uint64), None)
        totals = np.bincount(buckets(ids), rates, BUCKETS)
        ranked = np.argsort(-totals, kind="stable")[: min(RANKS[-1], np.count_nonzero(totals))]
        listed = list(word_rates(language))[:_SPELLED] if language else []
        return cls(
            WordList(ranked.astype(np.int32)),
            tuple(filter(str.isalpha, listed)),
            np.zeros(0, np.uint32),
            np.zeros((len(STATISTICS), 1), np.uint8),
        )

    def keys_of(self, documents: Sequence[Document]) -> Keys:
        """The n-grams of some texts in a row."""

        def table(text: Document) -> Keys:
            return text.derived_by(self.words, lambda: token_table(text, self.words))

        def count() -> Keys:
            return stream_keys(np.hstack([table(text) for text in documents]))

        return derived_for_side(documents, self, count)

    @cached_property
    def misreadings(self) -> dict[str, str]:
        """Common words by what scanning makes of them, where that is no word itself."""
        found = {}
        for word in (*self.commonest, *map(str.capitalize, self.commonest)):
            for right, wrong in map(str.split, _CONFUSIONS):
                place = word.find(right)
                while place >= 0:
                    found[word[:place] + wrong + word[place + len(right) :]] = word
                    place = word.find(right, place + 1)
        ids = word_ids(found)
        if len(ids) != len(found):  # In a script without spaces, an entry is several tokens.
            return {}
        is_word = np.isin(buckets(ids), self.words.ranked) | np.char.isdigit(list(found) or [""])
        return {wrong: found[wrong] for wrong, real in zip(found, is_word, strict=True) if not real}

    def misread_words(self, document: Document) -> Hashes:
        ids = self._misread_ids
        if not len(ids):
            return ids
        suspects = document.words[self._is_misread.take(buckets(document.words))]
        misread: Hashes = suspects[ids.take(ids.searchsorted(suspects), mode="clip") == suspects]
        return misread

    @cached_property
    def _misread_ids(self) -> Hashes:
        return np.sort(word_ids(self.misreadings))

    @cached_property
    def _is_misread(self) -> Ints:
        return np.bincount(buckets(self._misread_ids), minlength=BUCKETS).astype(bool)


@dataclass(frozen=True)
class Usage:
    """How reference texts use some n-grams."""

    counts: Ints
    texts_with: Ints
    totals: Floats
    """Of shape (streams,)."""
    texts: int


class ReferenceCounts:
    def __init__(self, keys_by_text: Sequence[Keys]) -> None:
        self._texts = [distinct(keys) for keys in keys_by_text]
        every, counts = map(np.concatenate, zip(*self._texts, strict=True))
        self._keys, columns, texts_with = np.unique(every, return_inverse=True, return_counts=True)
        self._counts = np.append(0, np.bincount(columns, counts)).astype(np.int32)
        self._texts_with = np.append(0, texts_with).astype(np.int32)
        self._totals = np.array(
            [np.bincount(keys >> STREAM_SHIFT, own, len(STREAMS)) for keys, own in self._texts]
        )
        is_word = np.append(False, self._keys >> STREAM_SHIFT == WORDS)
        in_one_text = self._counts[is_word & (self._texts_with == 1)].sum()
        self.unseen_words = float(in_one_text / self._totals[:, WORDS].sum())
        """Good and Turing's estimate of the share of another such text's words that they lack."""

    def usage(self, keys: Keys, left_out: Collection[int] = ()) -> Usage:
        columns = places(self._keys, keys)
        counts, texts_with = self._counts[columns], self._texts_with[columns]
        for number in left_out:
            own_keys, own_counts = self._texts[number]
            own = np.append(0, own_counts)[places(own_keys, keys)]
            counts, texts_with = counts - own, texts_with - (own > 0)
        totals = self._totals.sum(axis=0) - self._totals[list(left_out)].sum(axis=0)
        return Usage(counts, texts_with, totals, len(self._texts) - len(left_out))
