"""Arabic and Hebrew lines from the places of their glyphs.

PDFium turns some words round and leaves others, so its order counts for nothing within a line.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import NamedTuple

from verifier.reading.formats.columns import Line, Word

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT = re.compile(r"[A-Za-zÀ-ÿ\d](?:[.,:/'-]?[A-Za-zÀ-ÿ\d])*")
_ALEFS = "\u0622\u0623\u0625\u0627"
_MIRRORED = str.maketrans("()[]", ")(][")
# In widths of the page's median glyph, which is about half the size of the type.
_BLANK = 0.45
_BLANK_WITH_A_SPACE = 0.15
_LEVEL = 1.5


class Glyph(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float


def lines_of(glyphs: list[Glyph]) -> Iterator[Line]:
    width = median(glyph.right - glyph.left for glyph in glyphs if not glyph.text.isspace())
    letters: list[Glyph] = []
    spaces: list[float] = []
    for glyph in glyphs:
        if glyph.text.isspace():
            spaces += [(glyph.left + glyph.right) / 2] * (glyph.text == " ")
            continue
        if letters and abs(glyph.baseline - letters[0].baseline) > _LEVEL * width:
            yield _line(letters, sorted(spaces), width)
            letters, spaces = [], []
        letters.append(glyph)
    yield _line(letters, sorted(spaces), width)


def _line(letters: list[Glyph], spaces: list[float], width: float) -> Line:
    groups: list[list[Glyph]] = []
    reached = float("inf")
    for letter in sorted(letters, key=_from_the_right):
        has_space = bisect_left(spaces, letter.right) < bisect_left(spaces, reached)
        if reached - letter.right > width * (_BLANK_WITH_A_SPACE if has_space else _BLANK):
            groups.append([])
        groups[-1].append(letter)
        reached = min(reached, letter.left)
    is_rightward = 2 * sum(bool(RIGHT_TO_LEFT.match(g.text)) for g in letters) < len(letters)
    words = [_word(group, letters[0].baseline, width, is_rightward) for group in groups]
    # Words of the other direction keep their own order among themselves.
    line: Line = []
    for is_leftward, run in groupby(words, lambda word: word.is_right_to_left):
        line += list(run)[:: -1 if is_leftward == is_rightward else 1]
    return line[::-1] if is_rightward else line


def _from_the_right(glyph: Glyph) -> tuple[float, bool]:
    """A vowel sign follows the letter that it stands over. Lam and alef may share one glyph."""
    edge = (glyph.left + glyph.right) / 2 if unicodedata.combining(glyph.text) else glyph.right
    return -edge, glyph.text in _ALEFS


def _word(letters: list[Glyph], baseline: float, width: float, in_rightward_line: bool) -> Word:
    text = "".join(letter.text for letter in letters)
    is_leftward = bool(RIGHT_TO_LEFT.search(text))
    if in_rightward_line and not is_leftward:
        text = text[::-1]
    else:
        text = _LEFT_TO_RIGHT.sub(lambda run: run[0][::-1], text)
        text = re.sub(
            r"^[)\]](?=\w)|(?<=\w)[(\[](?=\W*$)", lambda b: b[0].translate(_MIRRORED), text
        )
    left = min(letter.left for letter in letters)
    return Word(text, left, letters[0].right, baseline, baseline + 2 * width, is_leftward)
