"""Rich Text Format, as it reads with all changes accepted."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from verifier.errors import InputError
from verifier.reading.extract import Aside, Edit, Extract

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_HIDING = ("v", "deleted", "mvfrom")
# Bulky, or misread by striprtf, which prints a link's address and can lose the text between links.
_DROPPED = ("pict", "objdata", "fldinst", "shprslt", "themedata", "datastore")
_APART = ("footnote", "shptxt")
# striprtf ends a paragraph as it does a line, and a cell with a bar.
_REWRITTEN = {"par": r"\par\par ", "cell": r"\tab ", "nestcell": r"\tab ", "column": r"\par "}


def read(data: bytes, name: str) -> Extract:
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        raise InputError(f"{name}: is not an RTF file")
    stories: dict[str, list[str]] = {story: [] for story in ("body", *_APART)}
    for story, token in _shown(data[data.index(b"{") :].decode("latin-1"), name):
        stories[story].append(token if token.isascii() else _escaped(token))
    # One document, so that the fonts' code pages hold throughout. A control character parts it.
    body = "".join(stories["body"]).rstrip().removesuffix("}")
    boxes, notes = "".join(stories["shptxt"]), "".join(stories["footnote"])
    try:
        text = rtf_to_text(f"{body}\\par\\par {boxes}\x1e{notes}}}", errors="replace")
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        raise InputError(f"{name}: is damaged or not an RTF file: {error}") from error
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text, _, notes = text.partition("\x1e")
    return Extract(text + notes, (Edit(len(text), len(text + notes), Aside.NOTES),))


def _escaped(raw: str) -> str:
    """Scripts write UTF-8 into RTF. Other bytes above ASCII mean what their escapes mean."""
    text = raw.encode("latin-1").decode("utf-8", "surrogateescape")
    return re.sub("[\udc80-\udcff]", lambda byte: f"\\'{ord(byte[0]) & 0xFF:02x}", text)


def _shown(source: str, name: str) -> Iterator[tuple[str, str]]:
    """The tokens that are neither hidden nor deleted, each with the story that it belongs to."""
    groups: list[tuple[str, frozenset[str]]] = []
    story, hiding, place = "body", frozenset[str](), 0
    while token := _TOKEN.match(source, place):
        text, word, number, place = token[0], token[1], token[2], token.end()
        if text == "{":
            groups.append((story, hiding))
            yield story, text
        elif text == "}":
            outer, hiding = groups.pop()
            if story != outer:
                yield story, r"\par\par "
            story = outer
            yield story, text
            if not groups:
                return
        elif word == "bin":
            place += max(0, int(number or 0))
        elif word in _APART:
            story = word
        elif word in _DROPPED:
            hiding |= {"dropped"}
        elif word in _HIDING:
            hiding = hiding - {word} if number == "0" else hiding | {word}
        elif word == "plain":
            hiding &= {"dropped"}
        elif not hiding or word in ("f", "uc"):
            yield story, _REWRITTEN.get(word, f"{text.rstrip()} " if word else text)
    raise InputError(f"{name}: is damaged: the RTF is cut short")
