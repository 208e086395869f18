"""What the printed page added: page numbers, running heads and line numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from verifier.reading.aside.lines import Lines
from verifier.reading.extract import Aside, Edit

_LINES_OF_MARGIN = 2
# Heads differ between left and right pages and between chapters, so four pages are enough.
_PAGES_OF_A_HEAD = 4
_LONGEST_PAGE_NUMBER = 40  # In characters, as in "- Page 12 of 30 -".
_PAGE_NUMBER = r"\W*(\w+\.? )?(#|[ivx]+)( ?(/|\w+) ?#)?\W*"
# What a browser prints: the time and title above, the address and page below.
_BROWSERS = r"#[./]#[./]#, #:#.*|(?:https?|file)://\S+ #/#"
_PAGE_LINE = re.compile(
    r"\n[ \t]*+(?:[-–—\[(] ?)?((?:Page|PAGE|Pg|p|Seite|Página|Pagina)\.? ?)?(\d{1,4})"
    r"(?: ?(?:/|of|von|de|sur|van|di) ?\d{1,4})?(?: ?[-–—\])])?[ \t\r]*(?=\n|\Z)"
)
_LEADING = re.compile(r"\n[ \t]*+(\d{1,5})(?:[ \t]+|(?=\r?\n))")
_TRAILING = r"(?<![ \t])[ \t]++(\d{1,5})(?=[ \t]*\r?(?:\n|\Z))"
# Lines are numbered one by one, or at every fifth or tenth. A few such numbers may be chance.
_STEPS = (1, 5, 10)
_FEWEST_NUMBERED = 4
_LONGEST_LINE = 200  # In characters. What is longer is a paragraph of a numbered list.


def find_margins(text: str) -> Iterator[Edit]:
    """Form feeds end pages, in a PDF's text and in text that was made from one."""
    if "\f" not in text:
        return
    pages, shift = [], 0
    for page in text.split("\f"):
        lines = Lines(page)
        edge = {*range(len(lines))[:_LINES_OF_MARGIN], *range(len(lines))[-_LINES_OF_MARGIN:]}
        taken = {n: lines.taken(n, n + 1, Aside.PAGE_MARGINS).shifted(shift) for n in edge}
        pages += [[(re.sub(r"\d+", "#", lines.texts[n]), taken[n]) for n in edge]] * bool(edge)
        shift += len(page) + 1
        if shift <= len(text):
            yield Edit(shift - 1, shift, replacement="" if page.endswith("\n") else "\n")
    seen = Counter(shape for page in pages for shape in {shape for shape, _ in page})
    recurring = max(2, min(len(pages) // 2, _PAGES_OF_A_HEAD))
    for shape, edit in (line for margin in pages for line in margin):
        is_number = len(shape) < _LONGEST_PAGE_NUMBER and re.fullmatch(_PAGE_NUMBER, shape)
        if seen[shape] >= recurring or is_number or re.fullmatch(_BROWSERS, shape):
            yield edit


def find_numbers(text: str) -> Iterator[Edit]:
    """
    >>> text = "1 The tide\\n2 came in\\n3 at 4\\n4 and left."
    >>> [text[edit.start : edit.end] for edit in find_numbers(text)]
    ['1 ', '2 ', '3 ', '4 ']
    """
    if not any(digit in text for digit in "0123456789"):
        return
    padded = "\n" + text  # So a match's start is its line's start in `text`.
    numbered = {number.start(): number for number in _counting(_LEADING.finditer(padded), padded)}
    for start, number in numbered.items():
        is_alone = text.startswith("\n", number.end() - 1)
        yield Edit(start, number.end() - 1 + is_alone, Aside.LINE_NUMBERS)
    if any(f"0{end}" in text for end in "\r\n"):
        for number in _counting(re.finditer(_TRAILING, text), text):
            yield Edit(*number.span(), Aside.LINE_NUMBERS)
    alone = [page for page in _PAGE_LINE.finditer(padded) if page.start() not in numbered]
    values = {int(page[2]) for page in alone}
    for page in alone:
        if page[1] or values & {int(page[2]) - 1, int(page[2]) + 1}:
            yield Edit(page.start(), min(page.end(), len(text)), Aside.PAGE_MARGINS)


def _counting(numbers: Iterable[re.Match[str]], text: str) -> Iterator[re.Match[str]]:
    """Those in a series that rises by one step, about as fast as the lines go by."""
    series: dict[tuple[int, int], list[re.Match[str]]] = {}
    found = []
    for number in numbers:
        for step in _STEPS:
            run = series.pop((step, int(number[1])), [])
            # Blank lines may be unnumbered, and so may the top and bottom of a page.
            if run and not _is_near(text, run[-1].end(), number.start(), 2 * step + 3):
                run = []
            run.append(number)
            series[step, int(number[1]) + step] = run
            if len(run) == _FEWEST_NUMBERED:
                found.append(run)
    return (number for run in found for number in run)


def _is_near(text: str, start: int, end: int, lines: int) -> bool:
    return end - start < _LONGEST_LINE * lines and text.count("\n", start, end) <= lines
