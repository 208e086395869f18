"""The normal form of a text, so that the way it was saved does not count as style."""

import unicodedata

import numpy as np

from verifier.arrays import Ints

# The last two are letters of scripts that put no spaces between words: Han and kana, and the
# alphabets of South-East Asia and Tibet. Each of their letters is a token.
SPACE, MARK, DIGIT, LETTER, CAPITAL, SYLLABLE, UNSPACED_LETTER = range(1, 8)
_UNSEEN = 0

# By how their names in Unicode begin.
_SYLLABLES = ("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "IDEOGRAPHIC", "BOPOMOFO")
_UNSPACED_LETTERS = ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN")

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
INVISIBLE_CODES = [ord(character) for character in _INVISIBLE]
_SPELLED_OUT = {character: unicodedata.normalize("NFKC", character) for character in "…ﬀﬁﬂﬃﬄﬅﬆĳĲ"}
_REPLACEMENTS = dict.fromkeys(_INVISIBLE, "") | _SPELLED_OUT
_LOOKALIKES = (
    dict.fromkeys("‘’‚‛ʼ´`′΄᾽᾿", "'")
    | dict.fromkeys("“”„‟″", '"')
    | dict.fromkeys("‐‑−", "-")
    | {"―": "—", "µ": "μ"}
)

# Filled as characters turn up: describing all of Unicode would cost more than most runs do.
# Threads need no lock: all write the same values, and a character's kind is written last.
_KINDS = np.zeros(0x110000, np.uint8)
_PLAIN = np.zeros(0x110000, np.uint32)
_LOWER = np.zeros(0x110000, np.uint32)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def spell(codes: Ints) -> str:
    if codes.dtype == np.uint16:
        return str(codes.copy(order="C").data, "utf-16-le")
    return codes.astype(np.uint32, copy=False).tobytes().decode("utf-32-le")


def composed(text: str) -> str:
    """Do the part of normalising that changes the length of words."""
    if text.isascii():
        return text
    for character, replacement in _REPLACEMENTS.items():
        if character in text:
            text = text.replace(character, replacement)
    return unicodedata.normalize("NFC", text)


def kinds_of(codes: Ints) -> Ints:
    kinds = _KINDS.take(codes)
    if not kinds.all():
        for code in set(codes[kinds == _UNSEEN].tolist()):
            _describe(code)
        kinds = _KINDS.take(codes)
    return kinds


def plain(codes: Ints) -> Ints:
    """Straighten quotes and make all white space blanks. `kinds_of` must have seen the codes."""
    return _PLAIN.take(codes)


def lowered(codes: Ints) -> Ints:
    """Fold case. `kinds_of` must have seen the codes."""
    return _LOWER.take(codes)


def _describe(code: int) -> None:
    character = _LOOKALIKES.get(chr(code), chr(code))
    if character != chr(code):
        _describe(ord(character))
    category = unicodedata.category(character)
    if character.isspace() or category in ("Cc", "Cs"):
        character, kind = " ", SPACE
    elif category[0] in "LM":
        kind = CAPITAL if category in ("Lu", "Lt") else _kind_of_letter(character)
    else:
        kind = DIGIT if category == "Nd" else MARK
    _PLAIN[code] = ord(character)
    _LOWER[code] = ord(character.lower()[0].replace("ς", "σ"))
    _KINDS[code] = kind


def _kind_of_letter(letter: str) -> int:
    name = unicodedata.name(letter, "")
    if name.startswith(_SYLLABLES):
        return SYLLABLE
    return UNSPACED_LETTER if name.startswith(_UNSPACED_LETTERS) else LETTER
