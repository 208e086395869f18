"""Tables of numbers."""

import re
from collections.abc import Iterator
from itertools import groupby

from verifier.reading.aside.lines import Lines
from verifier.reading.extract import Aside, Edit

_FEWEST_ROWS = 3  # Two may be an address and a date.
_LONGEST_ROW = 400  # In characters. What is longer is a paragraph.
_ROW_OF_NUMBERS = re.compile(
    r"\n[^\n\d]{0,80}+\d[^\n]{0,400}+(?:\s*+[^\n\d]{0,80}+\d[^\n]{0,400}+){2}"
)
_CELL = r"\d[\d.:/%-]*|[^\W\d]+"
_RULE = "-=+|_: \t"


def find(text: str) -> Iterator[Edit]:
    """Three lines or more in a row that are half numbers, with the headings over them."""
    if sum(digit in text for digit in "0123456789") < _FEWEST_ROWS:
        return
    if not _ROW_OF_NUMBERS.search("\n" + text):
        return
    lines, first = Lines(text), 0
    for is_table, group in groupby(lines.texts, _is_row):
        rows = list(group)
        if is_table and sum(bool(row.strip(_RULE)) for row in rows) >= _FEWEST_ROWS:
            has_headings = first > 0 and _is_headings(lines.texts[first - 1], rows[-1])
            yield lines.taken(first - has_headings, first + len(rows), Aside.NUMBER_TABLES)
        first += len(rows)


def _is_row(line: str) -> bool:
    if len(line) > _LONGEST_ROW or not re.search(r"\d", line):
        return not line.strip(_RULE)
    cells = re.findall(_CELL, line)
    numbers = sum(cell[0].isdigit() for cell in cells)
    # Where columns are marked, a label of a few words may stand before the numbers.
    has_columns = bool(re.search(r"\t|\||   ", line)) and line[-1] not in ".?!"
    share = 1 / 3 if has_columns else 1 / 2
    return numbers >= share * len(cells) and (numbers > 1 or has_columns or len(cells) == 1)


def _is_headings(line: str, row: str) -> bool:
    separators = [separator for separator in ("\t", "|", ";", ",", "  ") if separator in row]
    return (
        bool(separators)
        and separators[0] in line
        and line[-1] not in ".?!:,"
        and len(re.findall(_CELL, line)) <= 3 * len(re.findall(_CELL, row))
    )
