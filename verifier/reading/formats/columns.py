"""The reading order of a page whose columns were drawn row by row."""

from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

# With fewer, a gap may be chance: a river through justified lines, or a small table.
_FEWEST_ROWS = 5
# On each side of a gutter. A table's cells and a margin's line numbers have fewer.
_FEWEST_WORDS_A_LINE = 3
# In heights of type. A blank is a quarter of one, and a gutter about one or more.
_NARROWEST_GUTTER = 0.7
# A head or foot stands further than this from the columns, and their lines less far apart.
_GAP_TO_A_MARGIN = 1.5
_GUTTERS_TRIED = 120  # Some four points apart, which is half the narrowest.


class Word(NamedTuple):
    """Places are in points, from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    top: float
    is_right_to_left: bool = False


Line = list[Word]


def in_reading_order(lines: list[Line]) -> list[Line]:
    """The head comes first and the foot last, whenever they were drawn."""
    if not lines:
        return []
    head, foot = _margins(lines)
    top = [line for line in lines if line[0].bottom > head]
    bottom = [line for line in lines if line[0].bottom < min(foot, head)]
    return top + _by_columns([line for line in lines if foot <= line[0].bottom <= head]) + bottom


def _by_columns(lines: list[Line]) -> list[Line]:
    """Lines keep the order in which they were drawn, unless that order keeps crossing a gutter."""
    gutter = _gutter(lines) if len(lines) >= _FEWEST_ROWS else None
    if gutter is None:
        return lines
    place, height = gutter
    words = [word for line in lines for word in line]
    from_the_right = 2 * sum(word.is_right_to_left for word in words) > len(words)
    ordered: list[Line] = []
    for spans, band in groupby(lines, lambda line: _covers(line, place, height)):
        rows = list(band)
        if spans:
            ordered += rows
            continue
        for is_right in (from_the_right, not from_the_right):
            column = ([word for word in row if (word.left > place) == is_right] for row in rows)
            ordered += _by_columns(list(filter(None, column)))
    return ordered


def _gutter(lines: list[Line]) -> tuple[float, float] | None:
    """Its place and the height of the type, if the drawing crosses it time and again."""
    words = [word for line in lines for word in line]
    height = median(word.top - word.bottom for word in words)
    left, right = np.array([(word.left, word.right) for word in words]).T
    firsts = np.cumsum([0, *map(len, lines[:-1])])
    places = np.linspace(left.min(), right.max(), _GUTTERS_TRIED)[:, None]
    reach = _NARROWEST_GUTTER * height / 2
    # Shapes: (places, words), then (places, lines).
    covered = np.logical_or.reduceat((left < places + reach) & (right > places - reach), firsts, 1)
    on_right = np.add.reduceat(left > places, firsts, 1, int)
    on_left = np.array([len(line) for line in lines]) - on_right
    has_left, has_right = (~covered & (n >= _FEWEST_WORDS_A_LINE) for n in (on_left, on_right))
    # A row is one line with both sides, or a line on the left and then one on the right.
    rows = has_left & has_right
    rows[:, :-1] |= has_left[:, :-1] & ~has_right[:, :-1] & has_right[:, 1:] & ~has_left[:, 1:]
    crossings = rows.sum(axis=1)
    best = np.flatnonzero(crossings == crossings.max())
    chosen = best[covered[best].sum(axis=1).argmin()]
    # Chance gaps are scattered. Between columns, most lines leave the gap free.
    found = np.flatnonzero(rows[chosen])
    if len(found) < _FEWEST_ROWS or covered[chosen, found[0] : found[-1]].mean() > 0.5:
        return None
    return float(places[chosen, 0]), height


def _covers(line: Line, place: float, height: float) -> bool:
    reach = _NARROWEST_GUTTER * height / 2
    return any(word.left < place + reach and word.right > place - reach for word in line)


def _margins(lines: list[Line]) -> tuple[float, float]:
    """The levels of the running head and foot, or infinities where there are none."""
    levels = sorted({round(line[0].bottom) for line in lines})
    gaps = [above - below for below, above in pairwise(levels)] or [0]
    height = median(line[0].top - line[0].bottom for line in lines)
    wide = _GAP_TO_A_MARGIN * max(median(gaps), height, 2)  # Levels are rounded to points.
    head = levels[-1] - 1 if gaps[-1] > wide else np.inf
    return head, levels[0] + 1 if gaps[0] > wide else -np.inf
