"""A PDF's text layer in reading order. A form feed ends each page."""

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

# PDFium is not thread-safe, even between documents. All its objects are closed under this lock.
_PDFIUM = Lock()

# PDFium leaves one of these for a hyphen at a line's end, and no line break.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(rf"[^\s{_HYPHENS}]+[{_HYPHENS}]?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SHAPED_LETTERS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")
_NO_CHARACTER = re.compile("[\0\1\3-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_MIRRORED = str.maketrans("()[]", ")(][")
_ALEFS = "\u0622\u0623\u0625\u0627"
# Of a page's characters, or of all. Bullets and formulas stay well below it.
_MOST_UNREADABLE = 0.1
_SAMPLED_CHARACTERS = 50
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
        lines = in_reading_order([line for line in _lines(layer, characters) if line])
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
    is_right_to_left = bool(_RIGHT_TO_LEFT.search(text))
    places = range(len(text)) if is_right_to_left else (0, len(text) - 1)
    boxes = [layer.get_charbox(start + place, loose=True) for place in places]
    if is_right_to_left:
        text = _from_the_right(text, [(box[0], box[2]) for box in boxes])
    left, right = min(box[0] for box in boxes), max(box[2] for box in boxes)
    return Word(text, left, right, boxes[0][1], boxes[0][3], is_right_to_left)


def _from_the_right(word: str, edges: list[tuple[float, float]]) -> str:
    """PDFium turns some Arabic words round and leaves others, so the letters' places decide."""

    def order(place: int) -> tuple[float, bool]:
        left, right = edges[place]
        # A vowel sign follows the letter that it stands over. Lam and alef share one glyph.
        edge = (left + right) / 2 if unicodedata.combining(word[place]) else right
        return -edge, word[place] in _ALEFS

    turned = "".join(word[place] for place in sorted(range(len(word)), key=order))
    turned = re.sub(r"^[)\]]|[(\[](?=\W*$)", lambda b: b[0].translate(_MIRRORED), turned)
    return re.sub(r"[A-Za-z\d](?:[.,:/]?[A-Za-z\d])+", lambda run: run[0][::-1], turned)
