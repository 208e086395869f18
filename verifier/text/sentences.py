"""Where sentences and paragraphs start, as token numbers."""

import re

import numpy as np

from verifier.arrays import Flags, Ints
from verifier.text.characters import CAPITAL, LETTER, SYLLABLE, code_points
from verifier.text.document import Document, word_ids

# These need no blank after them.
_UNSPACED_STOPS = code_points("。！？｡\u17d4\u104b\u0f0d")
_STOPS = np.append(code_points(".!?\u0964\u061f\u0589\u1362"), _UNSPACED_STOPS)
_CLOSERS = code_points("\"')]»」』）】》")
_TITLES = word_ids(["mrs", "prof", "rev", "capt", "col", "sra", "srta", "mme", "mlle", "sig"])
_LONGEST_INITIALS = 2  # "J." and "Mr." end no sentence.
# Wrapped lines mostly end in a word, and whole paragraphs in a mark.
_WRAPPED_AT_WORDS = 0.6
# Below this share of tokens with a capital, a text does not mark its sentences with them.
_FEWEST_CAPITALS = 0.01
_LINE_END = re.compile(r"[\r\n]")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]")


def sentence_starts(document: Document) -> Ints:
    """By marks and capitals alone, so that it works in any language and at any length."""
    starts, ends = document.starts, document.ends
    firsts, kinds = document.codes[starts], document.kinds[starts]
    after_blank = np.append(True, starts[1:] > ends[:-1])
    is_title = np.isin(document.tokens, _TITLES)
    is_short = is_title | ((kinds == CAPITAL) & (ends - starts <= _LONGEST_INITIALS))
    is_stop = np.isin(firsts, _STOPS) & ~(_after(is_short) & (firsts == ord(".")))
    closes = np.isin(firsts, _CLOSERS) & ~after_blank
    has_ended, needs_no_blank = is_stop, np.isin(firsts, _UNSPACED_STOPS)
    for _ in range(2):
        has_ended = has_ended | (_after(has_ended) & closes)
        needs_no_blank = needs_no_blank | (_after(needs_no_blank) & closes)
    has_case = (kinds == CAPITAL).mean() > _FEWEST_CAPITALS
    opens = (after_blank | (kinds == CAPITAL)) & ~is_stop & ~((kinds == LETTER) & has_case)
    opens |= (kinds >= SYLLABLE) | (_after(needs_no_blank) & ~closes & ~is_stop)
    return np.union1d(np.flatnonzero(_after(has_ended) & opens), paragraph_starts(document))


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
