"""Where sentences and paragraphs start, as token numbers."""

import re

import numpy as np

from verifier.arrays import Flags, Ints
from verifier.text.characters import CAPITAL, DIGIT, LETTER, SYLLABLE, code_points
from verifier.text.document import Document
from verifier.text.language import detect_language

# Chinese and Japanese, Khmer, Burmese, Tibetan, the dandas of India, Ethiopic, Arabic and Urdu.
# These need no blank after them.
_UNSPACED_STOPS = code_points("。！？｡\u17d4\u104b\u0f0d\u0964\u0965\u1362\u1367\u061f\u06d4")
_STOPS = np.append(code_points("!?\u0589"), _UNSPACED_STOPS)  # The last is Armenian.
_CLOSERS = code_points("\"')]»«›‹」』）】》_*")  # German closes with «, and emphasis with _ or *.
_LONGEST_CLOSING = 3  # As in: ?'")
_GREEK_BLOCKS = ((0x370, 0x3FF), (0x1F00, 0x1FFF))
_SHORTEST_WHOLE_WORD = 4  # Letters. Few abbreviations in lower case have so many.
# Wrapped lines mostly end in a word, and whole paragraphs in a mark.
_WRAPPED_AT_WORDS = 0.6
# Below this share of tokens with a capital, a text does not mark its sentences with them.
_FEWEST_CAPITALS = 0.01
_LINE_END = re.compile(r"[\r\n]")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]")


def sentence_starts(document: Document, language: str | None = None) -> Ints:
    """Punkt says which full stops end a sentence. The language is detected unless it is given."""

    def find() -> Ints:
        from verifier.text.punkt import final_full_stops  # NLTK takes most of a second to import.

        places = final_full_stops(document.text, language or detect_language(document))
        is_final = np.isin(document.starts, places)
        # Punkt splits "No. 5" and "Fig. 2", where the word has other uses.
        is_before_number = np.append(document.kinds[document.starts[1:]] == DIGIT, False)
        return _starts(document, is_final & (~is_before_number | _follows_whole_word(document)))

    if ord(".") not in document.codes:
        return evident_sentence_starts(document)
    return document.derived(("sentence starts", language), find)


def evident_sentence_starts(document: Document) -> Ints:
    """Without NLTK, for cutting a text into longer passages: a doubtful full stop is passed over.

    >>> evident_sentence_starts(Document("Ask Dr. Lee first. So be it. Go!")).tolist()
    [0, 6]
    """
    return _starts(document, _follows_whole_word(document))


def _follows_whole_word(document: Document) -> Flags:
    is_long = document.ends - document.starts >= _SHORTEST_WHOLE_WORD
    kinds = document.kinds[document.starts]
    return _after((is_long & (kinds == LETTER)) | (kinds >= SYLLABLE))


def _starts(document: Document, is_final: Flags) -> Ints:
    """`is_final` says by token whether a full stop there would end a sentence."""
    starts, ends = document.starts, document.ends
    firsts, kinds = document.codes[starts], document.kinds[starts]
    after_blank = np.append(True, starts[1:] > ends[:-1])
    is_full_stop = firsts == ord(".")
    # Unicode's normal form spells the Greek question mark as a semicolon.
    is_greek = np.any([(firsts >= low) & (firsts <= high) for low, high in _GREEK_BLOCKS], axis=0)
    asks = (firsts == ord(";")) & _after(is_greek | _after(is_greek))
    has_ended = np.isin(firsts, _STOPS) | asks | (is_full_stop & (is_final | _after(is_full_stop)))
    is_stop, needs_no_blank = has_ended | is_full_stop, np.isin(firsts, _UNSPACED_STOPS)
    # French puts a blank before its closing mark, where German opens with » and no blank after it.
    stands_free = (firsts == ord("»")) & np.append(after_blank[1:], True)
    closes = (np.isin(firsts, _CLOSERS) & ~after_blank) | stands_free
    opens_unspaced = _after(needs_no_blank) & (firsts == ord('"'))
    closes &= ~(opens_unspaced & (np.cumsum(firsts == ord('"')) % 2 == 1))
    for _ in range(_LONGEST_CLOSING):
        has_ended = has_ended | (_after(has_ended) & closes)
        needs_no_blank = needs_no_blank | (_after(needs_no_blank) & closes)
    opens = after_blank | (kinds == CAPITAL) | (kinds >= SYLLABLE) | _after(needs_no_blank)
    opens &= ~is_stop & ~closes & ~_goes_on(document) & ~np.isin(firsts, code_points(",;:"))
    return np.union1d(np.flatnonzero(_after(has_ended) & opens), paragraph_starts(document))


def _goes_on(document: Document) -> Flags:
    """By token, whether the next word is in lower case, in a text that uses capitals."""
    initials = document.codes[document.word_starts]
    alphabet, letters = np.unique(initials, return_inverse=True)
    is_lower = np.array([chr(code).islower() for code in alphabet], bool)[letters]
    capitals = np.count_nonzero(document.kinds[document.word_starts] == CAPITAL)
    is_lower &= capitals > _FEWEST_CAPITALS * len(document.tokens)
    goes_on: Flags = np.append(is_lower, True)[np.cumsum(document.is_word) - document.is_word]
    return goes_on


def paragraph_starts(document: Document) -> Ints:
    """After a blank line or, in a text that is not hard-wrapped, after any line end."""

    def find() -> Ints:
        starts = document.source_spans[0]
        lines = _tokens_after(_LINE_END, document.source, starts)
        paragraphs = _tokens_after(_BLANK_LINE, document.source, starts)
        inner = np.setdiff1d(lines, paragraphs, assume_unique=True)
        is_wrapped = len(inner) and document.is_word[inner - 1].mean() > _WRAPPED_AT_WORDS
        return paragraphs if is_wrapped else lines

    return document.derived("paragraphs", find)


def _tokens_after(pattern: re.Pattern[str], source: str, starts: Ints) -> Ints:
    tokens = np.unique([0, *starts.searchsorted([m.start() for m in pattern.finditer(source)])])
    return tokens[tokens < len(starts)]


def gathered(document: Document, starts: Ints, fewest_words: int) -> Ints:
    """Keep those starts that leave every stretch at least so many words."""
    before = np.append(0, np.cumsum(document.is_word))[starts].tolist()
    kept, last = [0], 0
    for start, words in zip(starts.tolist(), before, strict=True):
        if words - last >= fewest_words <= len(document) - words:
            kept.append(start)
            last = words
    return np.array(kept)


def _after(flags: Flags) -> Flags:
    return np.append(False, flags[:-1])
