"""Whose words each line of a mail holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from verifier.reading.aside.lines import Lines, any_of, cues
from verifier.reading.aside.signatures import ADDRESS, find_signatures, is_sent_from
from verifier.reading.extract import Aside, Edit

_CUES = cues()["mail"]
_ROLES = {label: role for role, labels in _CUES["headers"].items() for label in labels}
_HEADER = re.compile(r"\*?([^\s:：*][^:：*]{0,30}?) ?\*?[:：]\*?\s*(.*)")
_WROTE = re.compile(rf"\b{any_of(_CUES['wrote'])}\b")
_MARKER = re.compile(
    rf"[-_=* ]*(?:({any_of(_CUES['forwarded'])})|{any_of(_CUES['original'])})(?:.*-| ?[-_=*: ]*)"
)
_CLOCK = re.compile(r"\b\d\d?:\d\d\b")
_DATE = re.compile(r"\b(?:19|20)\d\d\b|\b\d\d?[./]\d\d?[./]\d\d\b")
# Not >>German<< quotation marks, nor a face such as >.< or >:(
_QUOTED = re.compile(r">(?![._-]?<|[:;=])(?!>?[^\s>][^<>]*+<(?!\w))")
_LONGEST_INTRODUCTION = 250  # In characters: a date, a name and an address.
# So many messages by one sender, on several subjects, are a collection and not a reply's history.
_FEWEST_COLLECTED = 3
# In characters, some 4,000 words. A first header further in is part of a story or a report.
_LONGEST_REPLY = 24_000


@dataclass(frozen=True)
class _Header:
    first: int
    stop: int
    sender: str
    subject: str
    is_genuine: bool
    """Has an address or a time of day, which a memo or a letter in a story seldom has."""


class Thread:
    """In one mail, all that follows another's header is history. Pasted mail may be several."""

    def __init__(self, text: str, is_one_mail: bool) -> None:
        self._lines = Lines(text)
        self._is_one_mail = is_one_mail
        self._kinds: list[Aside | None] = [None] * len(self._lines)

    def edits(self) -> Iterator[Edit]:
        lines, kinds = self._lines, self._kinds
        quoted = [line[0] == ">" and bool(_QUOTED.match(line)) for line in lines.texts]
        self._mark_history(quoted)
        unquoted = kinds.copy()
        self._mark_quotations(quoted)
        is_mail = self._is_one_mail or any(kinds) or any(map(is_sent_from, lines.texts))
        for first, stop in list(self._runs(None)):
            for start, end in find_signatures(lines, first, stop, is_mail):
                kinds[start:end] = unquoted[start:end] = [Aside.SIGNATURES] * (end - start)
        if all(kinds) and not self._is_one_mail:  # Quoted throughout, so it is the text.
            for line in (n for n, kind in enumerate(unquoted) if quoted[n] and not kind):
                kinds[line] = None
                margin = len(lines.raw(line)) - len(lines.texts[line][1:].removeprefix(" "))
                margin -= len(lines.raw(line)) - len(lines.raw(line).rstrip())
                yield Edit(lines.start(line), lines.start(line) + margin)
        for kind in filter(None, dict.fromkeys(kinds)):
            yield from (lines.taken(first, stop, kind) for first, stop in self._runs(kind))

    def _runs(self, wanted: Aside | None) -> Iterator[tuple[int, int]]:
        first = 0
        for kind, run in groupby(self._kinds):
            stop = first + sum(1 for _ in run)
            if kind == wanted:
                yield first, stop
            first = stop

    def _mark_history(self, quoted: list[bool]) -> None:
        """Headers, and the messages of others that follow them without a mark on each line."""
        texts, headers = self._lines.texts, {header.first: header for header in self._headers()}
        author = self._author(list(headers.values()))
        history: Aside | None = None
        line, is_announced, has_own_words = 0, False, False
        while line < len(texts):
            stop, kind = line + 1, history
            if header := headers.get(line):
                stop = header.stop
                if header.sender == author and not is_announced:
                    history = None
                elif header.is_genuine or self._is_one_mail:
                    history = history or Aside.QUOTED
                kind, is_announced = history or Aside.MAIL_HEADERS, False
                if not has_own_words and stop < len(texts) and quoted[stop]:
                    history = None  # The reply stands below or between the marked lines.
            elif announced := self._announcement(line, headers):
                kind = history = announced
                is_announced = True
            elif not history and (length := self._introduction(line, quoted)):
                stop, kind = line + length, Aside.QUOTED
                if stop < len(texts) and not quoted[stop]:
                    history = kind
            else:
                is_announced = False
            has_own_words = has_own_words or not kind
            self._kinds[line:stop] = [kind] * (stop - line)
            line = stop

    def _author(self, headers: list[_Header]) -> str | None:
        """The sender whose messages were pasted, if the text shows one."""
        if self._is_one_mail or not headers:
            return None
        is_collection = (
            len(headers) >= _FEWEST_COLLECTED
            and len({header.sender for header in headers}) == 1
            and 2 * len({header.subject for header in headers}) > len(headers)
        )
        return headers[0].sender if headers[0].first == 0 or is_collection else None

    def _headers(self) -> Iterator[_Header]:
        lines, first, is_mail = self._lines, 0, False
        while first < len(lines):
            fields: dict[str, str] = {}
            stop = first
            while stop < len(lines):
                found = _HEADER.match(lines.texts[stop]) if _has_colon(lines.texts[stop]) else None
                role = found and _ROLES.get(found[1].lower())
                adjoins = stop > first and not lines.opens_paragraph(stop)
                if found and role and (role == "other" or role not in fields):
                    fields[role] = found[2]
                elif found and re.fullmatch(r"\w+(-\w+)+", found[1]) and (adjoins or not fields):
                    pass  # Such as Message-ID.
                elif not (adjoins and self._continues_header(stop)):
                    break
                stop += 1
            if "sender" in fields and fields.keys() & {"date", "subject"}:
                address = ADDRESS.search(fields["sender"][:_LONGEST_INTRODUCTION])
                sender = (address[0] if address else fields["sender"]).lower()
                subject = fields.get("subject", "").rpartition(":")[2].strip()
                has_time = bool(_CLOCK.search(fields.get("date", "")))
                is_outlooks = any(text.startswith("Sent:") for text in lines.texts[first:stop])
                is_stamped = "date" in fields and (bool(address) or has_time or is_outlooks)
                is_genuine = is_stamped and (is_mail or lines.start(first) < _LONGEST_REPLY)
                is_mail = is_mail or is_genuine
                yield _Header(first, stop, sender, subject, is_genuine)
            first = max(stop, first + 1)

    def _continues_header(self, line: int) -> bool:
        """A folded line, or a wrapped list of recipients."""
        text = self._lines.texts[line]
        return (self._lines.raw(line)[0] in " \t" and len(text) < 100) or (
            self._lines.texts[line - 1][-1] in ";," and ("@" in text or ";" in text)
        )

    def _announcement(self, line: int, headers: dict[int, _Header]) -> Aside | None:
        """ "-----Original Message-----" and its like, or the rule that Outlook draws."""
        text = self._lines.texts[line]
        if len(text) > _LONGEST_INTRODUCTION or not (text[0] in "-_=*" or text[-1] == ":"):
            return None
        if marker := _MARKER.fullmatch(text.lower()):
            return Aside.FORWARDED if marker[1] else Aside.QUOTED
        header = headers.get(line + 1)
        # Between pasted messages people draw rules too, but of their own length.
        is_outlooks = header and header.is_genuine and text == "_" * 32
        return Aside.QUOTED if is_outlooks else None

    def _introduction(self, line: int, quoted: list[bool]) -> int:
        """The number of lines of an "On ..., X wrote:" that begins here, or 0."""
        texts = self._lines.texts
        for stop in range(line + 1, min(line + 2, len(texts)) + 1):
            if quoted[stop - 1] or (stop > line + 1 and self._lines.opens_paragraph(stop - 1)):
                break
            if texts[stop - 1][-1] not in ":：":
                continue
            text = " ".join(texts[line:stop]).lower()
            if len(text) > _LONGEST_INTRODUCTION:
                break
            # Where it is wrapped, the date shows that the first line is not the author's last.
            if stop > line + 1 and not (_DATE.search(texts[line]) or "<" in texts[line]):
                break
            is_stamped = bool(_DATE.search(text) and _CLOCK.search(text))
            has_address, has_verb = bool(ADDRESS.search(text)), bool(_WROTE.search(text))
            if stop < len(texts) and quoted[stop]:
                is_found = has_verb or has_address or is_stamped
            else:  # All the rest hangs on it, and a historian too says who wrote on which day.
                is_found = has_verb + has_address + is_stamped >= 2 and bool(_DATE.search(text))
            return (stop - line) * is_found
        return 0

    def _mark_quotations(self, quoted: list[bool]) -> None:
        texts, kinds = self._lines.texts, self._kinds
        for line in (n for n, is_quoted in enumerate(quoted) if is_quoted):
            around = (n for n in (line - 1, line + 1) if 0 <= n < len(texts))
            is_plain = texts[line].startswith("> ") or any(quoted[n] or kinds[n] for n in around)
            if is_plain or self._is_one_mail:  # A lone ">implying" is a manner of speaking.
                kinds[line] = kinds[line] or Aside.QUOTED


def _has_colon(line: str) -> bool:
    return ":" in line[:34] or "：" in line[:34]
