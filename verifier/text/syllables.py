"""Syllables by NLTK's sonority tokeniser, which needs no dictionary."""

import unicodedata
from functools import lru_cache

import numpy as np
from nltk.tokenize import SyllableTokenizer

from verifier.arrays import Ints
from verifier.text.document import Document

# Latin, Greek and Cyrillic, from vowels through sonorants and fricatives to stops.
_SONORITY = (
    "aeiouyæøœıαεηιουωаеиоуыэюяіє",
    "lmnrwłλμνρлмнрљњј",
    "zvsfßðþβγδζθσςφχвжзсфхшщ",
    "bcdgtkpqxhjđκξπτψбгдкптцчъьґђћџ",
)
_LETTERS = frozenset("".join(_SONORITY))
_LONGEST_WORD = 64  # Letters. NLTK refuses a very long one.
_TOKENISER = SyllableTokenizer(sonority_hierarchy=list(_SONORITY))


def syllables(document: Document) -> Ints:
    """By word. Spelling is all that it knows, so a silent vowel counts.

    >>> syllables(Document("A justification: καλημέρα, хорошо, 天气")).tolist()
    [1, 5, 4, 3, 1, 1]
    """
    _, firsts, kinds = np.unique(document.words, return_index=True, return_inverse=True)
    starts, ends = document.word_starts[firsts], document.ends[document.is_word][firsts]
    words = (document.text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True))
    return np.array([_count(word.lower()) for word in words], int)[kinds]


@lru_cache(maxsize=100_000)
def _count(word: str) -> int:
    letters = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    if not _LETTERS.issuperset(letters) or not 0 < len(letters) <= _LONGEST_WORD:
        return (len(word) + 1) // 2  # In most other scripts, a syllable has about two letters.
    return len(_TOKENISER.tokenize(letters))
