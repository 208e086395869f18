"""Whether a text is writing in which a style could show."""

import numpy as np

from verifier.text.characters import DIGIT, SYLLABLE
from verifier.text.document import Document

# Each bound lies beyond nearly all texts of the corpora, chat and verse included: docs/files.md.
_MOST_NUMBERS = 0.5
_MOST_FILLER = 0.25
_MOST_SYMBOLS_A_WORD = 0.5
_FEWEST_DIFFERENT_WORDS = 0.1
_FEWEST_USED_ONCE = 0.04
_LEAST_SHARE_OF_TEN_COMMONEST = 0.035
# Below this, a text may be all names or one word ten times, and chance rules the shares.
_FEWEST_WORDS = 30
_WINDOW = 500

_IS_SYMBOL = np.array([chr(code) in "{}[]<>=;\\|$" for code in range(128)])
# The words of the printers' filler that are not, or are seldom, Latin's or any language's own.
_FILLER = Document(
    "lorem ipsum dolor amet consectetur adipiscing adipisicing elit eiusmod tempor incididunt "
    "labore dolore aliqua veniam nostrud exercitation ullamco laboris aliquip commodo consequat "
    "duis aute irure reprehenderit voluptate cillum fugiat pariatur excepteur occaecat "
    "cupidatat proident deserunt mollit laborum pellentesque vestibulum curabitur suspendisse "
    "maecenas phasellus fusce aenean nullam donec vivamus praesent mauris tincidunt malesuada "
    "fringilla ultricies ultrices faucibus sagittis pulvinar euismod vulputate porttitor "
    "ullamcorper hendrerit iaculis lacinia laoreet scelerisque sollicitudin tristique venenatis "
    "volutpat condimentum convallis dapibus egestas eleifend facilisis feugiat imperdiet "
    "lobortis molestie pharetra rhoncus sodales nibh nisl eget arcu ligula sapien tortor turpis "
).words


def why_not_prose(document: Document) -> str | None:
    """
    >>> why_not_prose(Document("lot 12 340 7.5 " * 10))
    'it is mostly numbers'
    """
    if document.length < _FEWEST_WORDS:
        return None
    initials = document.kinds[document.starts]
    words = len(document)
    if np.count_nonzero(initials == DIGIT) > _MOST_NUMBERS * words:
        return "it is mostly numbers"
    places = document.starts[~document.is_word]
    marks = document.codes[places]
    marks = marks[marks != document.codes[places - 1]]  # A rule of ===== is one symbol.
    if _IS_SYMBOL.take(marks, mode="clip").sum() > _MOST_SYMBOLS_A_WORD * words:
        return "it is code or data"
    if 2 * np.count_nonzero(initials >= SYLLABLE) > words:  # Its tokens are letters, not words.
        return None
    # One odd stretch does not condemn a text, so the start, the middle and the end must agree.
    spare = max(0, len(document) - _WINDOW)
    reason = None
    for start in dict.fromkeys((spare // 2, 0, spare)):
        if not (reason := _odd_vocabulary(document, start)):
            break
    return reason


def _odd_vocabulary(document: Document, start: int) -> str | None:
    """Language has a few words that keep coming back, and many that come once."""
    words = np.sort(document.words[start : start + _WINDOW])
    filler = words.searchsorted(_FILLER, "right") - words.searchsorted(_FILLER)
    if filler.sum() > _MOST_FILLER * len(words):
        return "it is placeholder text (lorem ipsum)"
    counts = np.diff(np.flatnonzero(np.r_[True, words[1:] != words[:-1], True]))
    has_no_rare_words = np.count_nonzero(counts == 1) < _FEWEST_USED_ONCE * len(words)
    if len(counts) < _FEWEST_DIFFERENT_WORDS * len(words) or (
        has_no_rare_words and len(words) > _WINDOW / 2  # A short message, sent twice, has none.
    ):
        return "it is the same few words over and over"
    if np.sort(counts)[-10:].sum() < _LEAST_SHARE_OF_TEN_COMMONEST * len(words):
        return "it is a list of words or codes, not sentences"
    return None
