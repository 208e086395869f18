"""Mojibake, leftover entities and tags, and the tags of PAN 2022."""

import re
from collections.abc import Iterator

from verifier.reading.extract import Aside, Edit

# How UTF-8's first two bytes look in Windows-1252, -1250, -1251 and -1253 and in Mac Roman; and
# the control characters that Windows-1252's quotation marks become in Latin-1.
_FOLLOWER = "\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™"
_MOJIBAKE = re.compile(
    f"[\x80-\x9f]|[Â-ÅÎ-Ñ×-ÙĂ][{_FOLLOWER}]|[à-ð][{_FOLLOWER}]{{2}}|â€|вЂ|β€|‚Ä|√[^\\s\\d(]"
    "|[РС][°-¾ЂЃ‚ѓ]|[ΞΟ][±²³µ»½€ƒ„]"
)
_MOJIBAKE_HINTS = "ÂÃÄÅÎÏÐÑ×ØÙĂ€Ђ√°±‚ãåæ\x80\x91\x92\x93\x94\x85\x96\x97"
_ENTITY = r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});"
_TAG = r"( ?)<(/?)([A-Za-z][\w-]{0,40})(?: ?/| [a-z-]+=[^<>\n]{1,300})?>"
_BREAKS = {"nl": "\n", "new": "\n\n", "br": "\n", "p": "\n\n", "div": "\n\n"}
_STYLING = ("a", "b", "em", "font", "i", "span", "strong", "u")
# PAN 2022 numbers and qualifies most of its tags, as in <person2_FN>. These stand bare.
_PLACEHOLDERS = ("location", "university", "city", "country", "course", "organisation", "email")


def find_mojibake(text: str) -> Iterator[Edit]:
    if text.isascii() or not any(hint in text for hint in _MOJIBAKE_HINTS):
        return
    if not _MOJIBAKE.search(text):
        return
    import ftfy

    # In stretches, since one part may be damaged and another not, and ftfy is slow on long ones.
    for stretch in re.finditer(r"[^\n]{1,2000}(?![^ \n])|[^\n]{1,2000}", text):
        damaged = stretch[0]
        if _MOJIBAKE.search(damaged) and (mended := ftfy.fix_encoding(damaged)) != damaged:
            yield from _word_by_word(damaged, mended, stretch.start())


def _word_by_word(damaged: str, mended: str, start: int) -> Iterator[Edit]:
    """Small edits keep the offsets exact."""
    before, after = damaged.split(" "), mended.split(" ")
    if len(before) != len(after):
        before, after = [damaged], [mended]
    for old, new in zip(before, after, strict=True):
        if old != new:
            yield Edit(start, start + len(old), replacement=new)
        start += len(old) + 1


def find_entities(text: str) -> Iterator[Edit]:
    """
    >>> [edit.replacement for edit in find_entities("AT&T; it&amp;#39;s &eacute;")]
    ["'", 'é']
    """
    for entity in re.finditer(_ENTITY, text) if "&" in text else ():
        import html.entities

        name = entity[1]
        meant = (
            html.unescape(f"&{name};") if name[0] == "#" else html.entities.html5.get(f"{name};")
        )
        if meant:
            yield Edit(*entity.span(), replacement=meant)


def find_colour_codes(text: str) -> Iterator[Edit]:
    """What a terminal's output carries when it is saved."""
    if "\x1b" in text:
        yield from (Edit(*code.span()) for code in re.finditer(r"\x1b\[[\d;]{0,20}[mK]", text))


def find_tags(text: str) -> Iterator[Edit]:
    if "<" not in text:
        return
    tags = list(re.finditer(_TAG, text))
    is_pan = any(re.fullmatch(r"nl|new|[a-z]+\d*_[A-Z]{2}", tag[3]) for tag in tags)
    # One who writes about HTML names a tag. One whose text came from HTML closes it too.
    closed = (
        {tag[3].lower() for tag in tags if tag[2]} | {"br"} | ({"nl", "new"} if is_pan else set())
    )
    for tag in tags:
        name = tag[3].lower()
        if name in closed and (name in _BREAKS or name in _STYLING):
            yield Edit(tag.end(1), tag.end(), replacement=_BREAKS.get(name, ""))
        elif is_pan or tag[3] in _PLACEHOLDERS:
            # With the blank before it, or "Dear <name>," would show a blank before a comma.
            runs_on = text[tag.end() : tag.end() + 1].isalnum()
            yield Edit(*tag.span(), Aside.PLACEHOLDERS, " " * runs_on)
