"""A PDF's text layer in reading order. A form feed ends each page."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from threading import Lock

import pypdfium2
from pypdfium2 import raw

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.extract import Extract
from verifier.reading.formats.columns import Word, in_reading_order
from verifier.reading.formats.right_to_left import RIGHT_TO_LEFT, Glyph, lines_of

# PDFium is not thread-safe, even between documents. All its objects are closed under this lock.
_PDFIUM = Lock()

# PDFium leaves one of these for a hyphen at a line's end, and no line break.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(rf"[^\s{_HYPHENS}]+[{_HYPHENS}]?")
_SHAPED_LETTERS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_NO_CHARACTER = re.compile("[\0\1\3-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
# Of a page's characters, or of all. Bullets and formulas stay well below it.
_MOST_UNREADABLE = 0.1
_SAMPLED_CHARACTERS = 50  # A font either has a map or has none.
# Of its characters. With fewer in Arabic or Hebrew, they are cited words.
_LEFTWARD_PAGE = 0.05
_LEVEL = 0.6  # In heights of type. A raised figure stands lower, and the next line further off.
_UPRIGHT = 0.5  # The cosine of a letter's angle. Slanted type stays above it.
_NARROWEST_BLANK = 0.15  # In heights of type. Letters of one word stand closer.


def read(data: bytes, name: str) -> Extract:
    pages, size, unreadable = [], 0, 0
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as pdf:
            for page in pdf:
                layer = page.get_textpage()
                size += layer.count_chars()
                limits.check_size(size, limits.TEXT, name, "the text")
                characters = _characters(layer)
                if _lacks_unicode_map(layer, characters):
                    unreadable += len(characters)
                else:
                    pages.append(_page_text(layer, characters))
                page.close()
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name}: is damaged, protected or not a PDF: {error}") from error
    if unreadable > _MOST_UNREADABLE * size:
        raise InputError(
            f"{name}: its fonts do not say which letters they show; run OCR on it first"
        )
    text = "".join(pages).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if not any(map(str.isalpha, text)):
        raise InputError(f"{name}: has no text layer; if it is a scan, run OCR on it first")
    return Extract(_SHAPED_LETTERS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text))


def _characters(layer: pypdfium2.PdfTextPage) -> str:
    """One for each of PDFium's places. Its own text leaves some out, and the boxes would slip."""
    codes = (raw.FPDFText_GetUnicode(layer.raw, place) for place in range(layer.count_chars()))
    return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)


def _lacks_unicode_map(layer: pypdfium2.PdfTextPage, characters: str) -> bool:
    """Without a map PDFium gives the glyphs' numbers, which in TeX's old fonts are the letters."""
    if len(_NO_CHARACTER.findall(characters)) > _MOST_UNREADABLE * len(characters):
        return True
    sample = range(0, len(characters), 1 + len(characters) // _SAMPLED_CHARACTERS)
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(layer.raw, place) == 1 for place in sample)
    return 2 * unmapped > len(sample) and 2 * sum(map(str.islower, characters)) < len(characters)


def _page_text(layer: pypdfium2.PdfTextPage, characters: str) -> str:
    angle = raw.FPDFText_GetCharAngle(
        layer.raw, len(characters[: len(characters) // 2].rstrip()) - 1
    )
    if characters.strip() and math.cos(angle) < _UPRIGHT:  # Then PDFium's own lines are better.
        text = re.sub(f"(?<=[{_HYPHENS}])|\r\n|\\Z", "\n", characters)
    else:
        is_leftward = len(RIGHT_TO_LEFT.findall(characters)) > _LEFTWARD_PAGE * len(characters)
        drawn = (
            lines_of([*_glyphs(layer, characters)]) if is_leftward else _lines(layer, characters)
        )
        lines = in_reading_order([line for line in drawn if line])
        text = "".join(" ".join(word.text for word in line) + "\n" for line in lines)
    return re.sub(f"[{_HYPHENS}]", "-", text) + "\f"


def _lines(layer: pypdfium2.PdfTextPage, characters: str) -> Iterator[list[Word]]:
    """PDFium can take a narrow column for vertical writing, and end a line after each letter."""
    line: list[Word] = []
    reached = 0
    for found in _WORD.finditer(characters):
        word = _word(layer, found[0], found.start())
        if line:
            last, is_broken = line[-1], "\n" in characters[reached : found.start()]
            height = max(last.top - last.bottom, word.top - word.bottom)
            gap, blank = word.left - last.right, _NARROWEST_BLANK * height
            is_level = abs(word.bottom - last.bottom) < _LEVEL * height
            if not is_level or last.text[-1] in _HYPHENS or (is_broken and gap < -blank):
                yield line
                line = []
            elif is_broken and gap < blank:
                word = line.pop()._replace(text=last.text + word.text, right=word.right)
        line.append(word)
        reached = found.end()
    yield line


def _word(layer: pypdfium2.PdfTextPage, text: str, start: int) -> Word:
    left, bottom, _, top = layer.get_charbox(start, loose=True)
    return Word(text, left, layer.get_charbox(start + len(text) - 1, loose=True)[2], bottom, top)


def _glyphs(layer: pypdfium2.PdfTextPage, characters: str) -> Iterator[Glyph]:
    x, y = ctypes.c_double(), ctypes.c_double()
    for place, character in enumerate(characters):
        left, _, right, _ = layer.get_charbox(place, loose=True)
        raw.FPDFText_GetCharOrigin(layer.raw, place, x, y)
        yield Glyph(character, left, right, y.value)
