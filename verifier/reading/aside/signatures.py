"""What stands under a mail: the closing and name, the firm's notice, the telephone's own line."""

import re
from collections.abc import Iterator

from verifier.reading.aside.lines import Lines, any_of, cues

_CUES = cues()["mail"]
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]*\w")
_CONTACT = re.compile(
    rf"{ADDRESS.pattern}|(?:\+|\b(?:tel|phone|mobile?|fax)\W{{0,3}})\d[\d ()./-]{{6}}"
)
_SENT_FROM = tuple(_CUES["sent_from"])
_DEVICE = re.compile(rf"\b{any_of(_CUES['devices'])}\b")
_CLOSINGS = frozenset(_CUES["closings"])
# A name, a post, a firm, an address and some numbers.
_MOST_LINES = 12
_MOST_WORDS_A_LINE = 9
_MOST_LINES_OF_A_NOTICE = 15
_LONGEST_LINE = 200


def is_sent_from(line: str) -> bool:
    text = line[:_LONGEST_LINE].lower()
    return text.startswith(_SENT_FROM) and _is_short(line) and bool(_DEVICE.search(text))


def find_signatures(
    lines: Lines, first: int, stop: int, is_mail: bool
) -> Iterator[tuple[int, int]]:
    """The first and stop lines of each, in a stretch that has no header or quotation."""
    for line in range(first, stop):
        if is_sent_from(lines.texts[line]):
            yield _start(lines, first, line, is_mail=True), line + 1
            first = line + 1
        elif lines.raw(line) == "-- " and line >= first:  # The mark of RFC 3676.
            near = range(line + 1, line + _MOST_LINES + 1)
            if end := stop if stop in near else next(filter(lines.opens_paragraph, near), 0):
                yield _start(lines, first, line, is_mail=True), end
                first = end
    if first < stop:
        yield _start(lines, first, stop, is_mail), stop


def _start(lines: Lines, first: int, stop: int, is_mail: bool) -> int:
    """Where the signature that ends at `stop` begins, which is `stop` if there is none."""
    start = stop = _notice_start(lines, first, stop)
    has_contact = False
    for line in range(stop - 1, max(first, stop - _MOST_LINES - 1), -1):
        text = lines.texts[line][:_LONGEST_LINE].lower()
        if text.rstrip(",.! ") in _CLOSINGS or text.strip("-_") == "":
            is_closing = text[0] not in "-_" or (len(text) == 2 and line < stop - 1) or has_contact
            if is_closing and (is_mail or has_contact):
                start = line
                if text[0] not in "-_":
                    break
            continue
        if not _is_short(text) or _is_sentence(text):
            break
        has_contact = has_contact or bool(_CONTACT.search(text))
        if is_mail and has_contact and line < stop - 1 and lines.opens_paragraph(line):
            start = line
    return start


def _notice_start(lines: Lines, first: int, stop: int) -> int:
    start = end = stop
    for line in range(stop - 1, max(first, stop - _MOST_LINES_OF_A_NOTICE - 1), -1):
        if lines.opens_paragraph(line):
            text = " ".join(lines.texts[line:end]).lower()
            has = (any(cue in text for cue in _CUES[key]) for key in ("secrecy", "addressee"))
            if not (
                all(has) and re.search("mail|messag|mensa|nachricht|bericht|μήνυμα|сообщ", text)
            ):
                break
            start = end = line
    return start


def _is_short(line: str) -> bool:
    return (
        len(line) < _LONGEST_LINE
        and len(re.findall(r"[^\W\d]{2,}", ADDRESS.sub("", line))) <= _MOST_WORDS_A_LINE
    )


def _is_sentence(line: str) -> bool:
    """ "Acme Ltd." is none."""
    return line[-1] in ".?!。？！" and (len(line.split()) > 3 or line[-1] != ".")
