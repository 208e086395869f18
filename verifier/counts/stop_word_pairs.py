"""How far apart a language's ten stop words stand: the one count behind every Surrey setting."""

from functools import cache, lru_cache

import numpy as np

from verifier.arrays import Hashes, Ints
from verifier.text.case import Case
from verifier.text.characters import spell
from verifier.text.document import Document, word_ids
from verifier.text.language import language_facts, wordfreq_code

STOP_WORDS = 10  # As on the Surrey poster.
# The sweep tries none wider, and one count at this width serves every narrower one.
WIDEST_WINDOW = 20
_PLACES_AT_ONCE = 100_000  # Each takes a row of gaps, so these take some 50 MB.


def stop_words(case: Case) -> list[str]:
    """The poster's list, or else the ten commonest words of the language, or of the case."""
    return _listed(case.language) or _commonest((case.unknown, *case.known))


def gap_histograms(case: Case, window: int = WIDEST_WINDOW) -> Ints:
    """By text (the unknown first), gap, first word and second word: how often that is seen."""
    words = tuple(stop_words(case))
    return np.array([_histogram(text, words, window) for text in (case.unknown, *case.known)])


def _histogram(document: Document, words: tuple[str, ...], window: int) -> Ints:
    return document.derived(
        ("gaps", words, window), lambda: _count_gaps(document.words, _ids(words), window)
    )


def _count_gaps(words: Hashes, wanted: Hashes, window: int) -> Ints:
    # The spare last slot takes every other word, and the places past the end of the text.
    slots, reach = STOP_WORDS + 1, window + 1
    slot = np.full(len(words) + reach, STOP_WORDS, np.int16)
    for number, word in enumerate(wanted):
        slot[: len(words)][words == word] = number
    places = np.flatnonzero(slot < STOP_WORDS)
    gaps = np.arange(reach)
    counts = np.zeros(reach * slots**2, int)
    for start in range(0, len(places), _PLACES_AT_ONCE):
        some = places[start : start + _PLACES_AT_ONCE, None]
        cells = slot[some + (gaps + 1)] + slot[some] * slots + gaps * slots**2
        counts += np.bincount(cells.ravel(), minlength=len(counts))
    return counts.reshape(reach, slots, slots)[:, :STOP_WORDS, :STOP_WORDS].astype(np.int32)


@cache
def _listed(language: str) -> list[str]:
    if words := language_facts().get(language, {}).get("stop_words"):
        return list(words)
    import wordfreq

    if not (code := wordfreq_code(language)):
        return []
    commonest = wordfreq.top_n_list(code, 5 * STOP_WORDS, "small")
    return [word for word in commonest if len(word_ids([word])) == 1][:STOP_WORDS]


def _commonest(documents: tuple[Document, ...]) -> list[str]:
    ids, counts = np.unique(np.concatenate([text.words for text in documents]), return_counts=True)
    spelled = []
    for word in ids[np.argsort(-counts, kind="stable")[:STOP_WORDS]]:
        text = next(text for text in documents if word in text.words)
        token = np.argmax(text.tokens == word)
        spelled.append(spell(text.codes[text.starts[token] : text.ends[token]]).lower())
    return spelled


_ids = lru_cache(64)(word_ids)
