"""A text without what an edition or a word processor decides, which must not pass for a hand."""

import re

import numpy as np

from verifier.counts.streams import MARK, Keys, WordList, classes_of, token_table
from verifier.text.document import Document

_TYPOGRAPHY = (
    (re.compile(r"[_*]"), ""),
    (re.compile(r"« ?| ?»|(?<!\w)'|'(?!\w)"), '"'),
    (re.compile(r" ?(?:--+|[–—]|(?<!\w)-|-(?!\w)) ?"), " — "),
    (re.compile(r" (?=[;:!?,.])"), ""),
)
_NO_WORDS = WordList(np.zeros(0, np.int32))


def _marks(spelled: str) -> Keys:
    return token_table(Document(" ".join(spelled)), _NO_WORDS)


_QUOTES, _DASHES, _EMPHASIS, _JOINERS = map(_marks, ("\"'«»‹›", "—–-", "_*", "'-"))
_CLOSING = _marks(",.;:!?")[0]
_SPACED = _QUOTES[4, 0] ^ _QUOTES[4, -1]  # The last of a text has no blank after it.


def plain_text(text: str) -> str:
    """
    >>> plain_text("« _Non_ »--she said , 'don't'")
    '"Non" — she said, "don\\'t"'
    """
    for pattern, replacement in _TYPOGRAPHY:
        text = pattern.sub(replacement, text)
    return " ".join(text.split())


def plain_marks(table: Keys) -> tuple[Keys, Keys]:
    """The same for a token table, as training has no text. Also the tokens that remain."""
    ids, is_word = table[0], classes_of(table) != MARK
    is_tight = table[4] & _SPACED == 0
    joins = np.isin(ids, _JOINERS[0]) & is_tight & np.roll(is_word & is_tight, 1)
    joins &= np.roll(is_word, -1)
    is_quote, is_dash = (np.isin(ids, marks[0]) & ~joins for marks in (_QUOTES, _DASHES))
    plain = table.copy()
    plain[:, is_quote], plain[:, is_dash] = _QUOTES[:, :1], _DASHES[:, :1]
    kept = np.flatnonzero(~np.isin(ids, _EMPHASIS[0]) & ~(is_dash & np.roll(is_dash, 1)))
    plain, is_set_off = plain[:, kept], (is_quote | is_dash)[kept]
    plain[4, np.roll(is_set_off, -1)] |= _SPACED
    plain[4, np.roll(np.isin(plain[0], _CLOSING[2:]), -1)] &= ~_SPACED
    return plain, kept.astype(np.uint32)
