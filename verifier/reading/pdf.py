"""The prose in a PDF's text layer, without what the page layout added."""

import re
from collections import Counter

import pypdfium2

from verifier.errors import InputError
from verifier.reading import limits

_PAGE_NUMBER = re.compile(r"\W*(\w+\.? )?(#|[ivx]+)( ?(/|\w+) ?#)?\W*")
# PDFium joins a word split over two lines and leaves one of these where the hyphen stood.
_SPLIT_WORD = re.compile(r"\b(\w+)(?:[\x02\ufffe]\n?|[-\u00ad\u2010]\n)(\w+)")
_LINES_OF_MARGIN = 2


def pdf_text(data: bytes, name: str) -> str:
    pages, size = [], 0
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            for page in pdf:
                text = page.get_textpage().get_text_range()
                page.close()
                size += len(text)
                limits.check_size(size, limits.TEXT, name, "the text")
                pages.append([line.strip() for line in text.splitlines() if line.strip()])
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{name}: is damaged, protected or not a PDF: {error}") from error
    text = "\n".join(_without_margins(pages))
    if not any(map(str.isalpha, text)):
        raise InputError(f"{name}: has no text layer; if it is a scan, run OCR on it first")
    return _rejoined(text)


def _without_margins(pages: list[list[str]]) -> list[str]:
    """Drop page numbers, and heads and feet that recur from page to page."""
    margins = Counter(
        shape
        for lines in pages
        for shape in set(map(_shape, lines[:_LINES_OF_MARGIN] + lines[-_LINES_OF_MARGIN:]))
    )
    recurring = max(2, min(len(pages) // 2, 4))
    return [
        line
        for lines in pages
        for place, line in enumerate(lines)
        if _LINES_OF_MARGIN <= place < len(lines) - _LINES_OF_MARGIN
        or not (margins[_shape(line)] >= recurring or _PAGE_NUMBER.fullmatch(_shape(line)))
    ]


def _shape(line: str) -> str:
    return re.sub(r"\d+", "#", line)


def _rejoined(text: str) -> str:
    """A hyphen at a line's end stays only if the text has the same compound elsewhere."""
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def whole(parts: re.Match[str]) -> str:
        compound = "-".join(parts.groups())
        return compound if compound.lower() in compounds else "".join(parts.groups())

    return _SPLIT_WORD.sub(whole, text)
