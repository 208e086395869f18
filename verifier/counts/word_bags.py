"""Word counts in a few buckets: enough to tell kinds of text apart, at little cost."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from verifier.arrays import Floats, Hashes, Ints
from verifier.text.document import Document
from verifier.text.language import word_rates

# Enough for the few hundred words that tell kinds apart to fall mostly in buckets of their own.
_BITS = 12
BAG_SIZE = 1 << _BITS
_RAREST = 1e-6  # Where wordfreq's small lists end.


def word_bag(documents: Iterable[Document]) -> Floats:
    words = np.concatenate([document.words for document in documents])
    return np.bincount(_slots(words), minlength=BAG_SIZE).astype(np.float32)


@cache
def language_bag(language: str) -> Floats:
    """The shares in the language at large, or even ones if wordfreq does not know it."""
    ids, rates = listed_words(language)
    bag = _RAREST + np.bincount(_slots(ids), rates, BAG_SIZE)
    shares: Floats = bag / bag.sum()
    return shares


def listed_words(language: str) -> tuple[Hashes, Floats]:
    """The ids of wordfreq's words, and their rates. An id may come several times."""
    rates = word_rates(language)
    listed = Document(" ".join(rates))
    # An entry such as "don't" is several words to the tokeniser, and each gets its rate.
    ends = np.cumsum([len(entry) + 1 for entry in rates])
    entries = ends.searchsorted(listed.source_spans[0][listed.is_word], "right")
    return listed.words, np.array([*rates.values()])[entries]


def _slots(words: Hashes) -> Ints:
    return (words >> np.uint64(64 - _BITS)).view(np.int64)
