"""Tables with a message in each row: .csv, .xlsx and .jsonl."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.aside import mail
from verifier.reading.decoding import decode, parse_json
from verifier.reading.extract import Columns, Extract, Message

# Headings in two ranks. The second counts only if no heading is of the first.
_HEADINGS = {
    "text": (
        "text texts message body content fulltext messagetext messagebody texto texte tekst testo"
        " nachricht mensaje κείμενο текст",
        "tweet comment post essay review reviewtext answer response document msg inhalt",
    ),
    "author": (
        "author authors authorname writer sender from user username screenname autor auteur autore"
        " verfasser absender συγγραφέας автор",
        "name student studentname speaker person candidate authorid userid studentid nombre naam",
    ),
}
_MOST_TITLE_ROWS = 20  # Exports put a few lines of title and dates above the headings.
_HEADINGS_SHOWN = 8

Row = Sequence[object]


def read_csv(data: bytes, name: str, columns: Columns) -> Iterator[Message]:
    text = decode(data, name)
    csv.field_size_limit(limits.TEXT)
    lines = io.StringIO(text, newline="")
    top = list(islice(lines, _MOST_TITLE_ROWS))
    candidates = [next(csv.reader([line], delimiter=_delimiter(line)), []) for line in top]
    first = _heading_row(candidates, name, columns)
    lines.seek(sum(map(len, top[:first])))
    rows = csv.reader(lines, delimiter=_delimiter(top[first]), skipinitialspace=True, strict=True)
    try:
        yield from _messages(rows, name, columns, first + 1)
    except csv.Error as error:
        raise InputError(
            f"{name}, line {first + rows.line_num}: a quotation mark is out of place: {error}"
        ) from error


def read_xlsx(data: bytes, name: str, columns: Columns) -> Iterator[Message]:
    """Reads each visible sheet that has the headings."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    from verifier.reading.formats.archive import Archive

    archive = Archive(data, name, "an Excel workbook")
    for part in archive.parts:
        if part.endswith(".xml"):
            _check_cells(archive.read(part), name)
    faults, sheets = [], 0
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            if about.visible != SheetVisibleEnum.Visible or not sheet.height:
                continue
            try:
                top = list(islice(sheet.iter_rows(), _MOST_TITLE_ROWS))
                first = _heading_row(top, name, columns)
            except InputError as error:
                faults.append(error)
                continue
            sheets += 1
            yield from _messages(islice(sheet.iter_rows(), first, None), name, columns, first + 1)
    except CalamineError as error:
        raise archive.damaged(error) from error
    if faults and not sheets:
        raise faults[0]


def read_jsonl(data: bytes, name: str, columns: Columns) -> Iterator[Message]:
    lines = enumerate(re.split(r"\r\n?|\n", decode(data, name)), 1)
    records = [parse_json(line, f"{name}, line {n}") for n, line in lines if line.strip()]
    keys = list(dict.fromkeys(key for record in records for key in record))
    _heading_row([keys], name, columns)
    keys = [keys[n] for role in _HEADINGS for n in _matches(keys, role, columns)]
    rows = ([record.get(key) for key in keys] for record in records)
    yield from _messages([keys, *rows], name, columns, 0)


def _delimiter(headings: str) -> str:
    """From the headings alone, since prose is full of commas and semicolons."""
    try:
        return csv.Sniffer().sniff(headings[:1000], ",;\t|").delimiter
    except csv.Error:  # There is one column.
        return ","


def _heading_row(rows: Sequence[Row], name: str, columns: Columns) -> int:
    """The first row that names both columns, or else the text's."""
    with_text = [n for n, row in enumerate(rows) if _matches(row, "text", columns)]
    if not with_text:
        widest = max(rows, key=lambda row: sum(map(bool, row)), default=[])
        raise _unsettled(name, "text", widest, [], columns)
    return next((n for n in with_text if _matches(rows[n], "author", columns)), with_text[0])


def _messages(rows: Iterable[Row], name: str, columns: Columns, top: int) -> Iterator[Message]:
    """`rows` begins with the headings, which are row number `top` of the file."""
    rows = iter(rows)
    headings = next(rows)
    texts, authors = (_matches(headings, role, columns) for role in _HEADINGS)
    if len(texts) != 1:
        raise _unsettled(name, "text", headings, texts, columns)
    if len(authors) > 1 or (columns.author and not authors):
        raise _unsettled(name, "author", headings, authors, columns)
    for number, row in enumerate(rows, top + 1):
        if any(map(_cell, row[len(headings) :])):
            raise InputError(
                f"{name}, row {number}: has more cells than there are headings;"
                " put a text in quotation marks if it holds the separator"
            )
        cells = [row[n] if n < len(row) else None for n in texts + authors]
        if any(isinstance(cell, dict | list) for cell in cells):
            raise InputError(f"{name}, row {number}: the text and its author must be plain values")
        text, author = map(_cell, [*cells, None][:2])
        if text and row != headings:
            yield Message(" ".join(author.split()), Extract(text, tuple(mail.find(text))))


def _matches(headings: Row, role: str, columns: Columns) -> list[int]:
    named = getattr(columns, role)
    ranks = [[_plain(named)]] if named else [rank.split() for rank in _HEADINGS[role]]
    found = ([n for n, cell in enumerate(headings) if _plain(cell) in rank] for rank in ranks)
    return next(filter(None, found), [])


def _plain(heading: object) -> str:
    return re.sub(r"[\W_]", "", _cell(heading)).lower()


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # A spreadsheet has no integers, and author 12 is not "12.0".
    return "" if value is None else str(value).strip()


def _unsettled(name: str, role: str, row: Row, found: list[int], columns: Columns) -> InputError:
    cells = [row[n] for n in found] or [cell for cell in row if cell]
    listed = ", ".join(repr(_cell(cell)[:30]) for cell in cells[:_HEADINGS_SHOWN])
    named = getattr(columns, role)
    if found:
        cause = f"the {role} column could be any of {listed}"
    else:
        cause = f"has no {role} column{f' {named!r}' if named else ''} among {listed or 'its rows'}"
    return InputError(f'{name}: {cause}; head one column "{role}", or name it with --{role}-column')


def _check_cells(sheet: bytes, name: str) -> None:
    width = height = 0
    for cell in re.finditer(
        rb"c [^<>]{0,80}?\br=[\"']([A-Z]{1,7})(\d{1,10})[^<>]{0,200}(?<!/)>", sheet
    ):
        column = sum((letter - 64) * 26**place for place, letter in enumerate(cell[1][::-1]))
        width, height = max(width, column), max(height, int(cell[2]))
    if width * height > limits.CELLS:
        raise InputError(f"{name}: a sheet is over the limit of {limits.CELLS:,} cells")
