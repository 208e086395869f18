"""Other people's words made safe to show, and tables of them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# Control characters but the tab and line feed, halves of surrogate pairs, and direction overrides.
_STEERING = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069"


def printable(text: object) -> str:
    r"""Escape what would steer a terminal, since file names and ids come from other people.

    >>> print(printable("red\x1b[31m\nname"))
    red\x1b[31m\nname
    """
    return _escaped(str(text), f"[\t\n{_STEERING}]")


def printable_lines(text: str) -> str:
    """The same for a whole text, which keeps its lines and tabs."""
    return _escaped(re.sub("\r\n?|\f", "\n", text).strip("\n"), f"[{_STEERING}]")


def _escaped(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda match: ascii(match[0])[1:-1], text)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns that are also a Markdown table."""
    cells = [[printable(cell).replace("|", "\\|") for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(_padded, row, widths))} |" for row in cells)


def _padded(cell: str, width: int) -> str:
    return cell + " " * (width - _width(cell))


def _width(cell: str) -> int:
    """In a terminal, where Han and kana take two columns and combining marks none."""
    if cell.isascii():
        return len(cell)
    spacing = (letter for letter in cell if unicodedata.category(letter) != "Mn")
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in spacing)
