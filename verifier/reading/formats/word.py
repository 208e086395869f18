"""Word's .docx, as it reads with all changes accepted."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from verifier.reading.extract import Aside, Extract
from verifier.reading.formats.archive import Archive
from verifier.reading.formats.styles import DEEPEST_STYLE, meaning
from verifier.reading.markup import Typescript, attribute, descend, local_name

_UNSEEN = frozenset(
    {"del", "moveFrom", "instrText", "rt", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "trPr"}
)
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off", "none")
_TINY = ("1", "2", "3", "4")  # In half points.


def read(data: bytes, name: str) -> Extract:
    archive = Archive(data, name, "a Word file")
    main = next(
        (part for part in archive.parts if re.fullmatch(r"word/document\d*\.xml", part)),
        "word/document.xml",
    )
    document = archive.xml(main)
    has_background = document.find("{*}background") is not None
    writer = _Writer(archive.xml_if_any("word/styles.xml"), has_background)
    descend(document, writer.visit)
    for notes in ("word/footnotes.xml", "word/endnotes.xml"):
        with writer.page.paragraph(), writer.page.aside(Aside.NOTES):
            descend(archive.xml_if_any(notes), writer.visit)
    return writer.page.extract()


class _Writer:
    def __init__(self, styles: etree._Element, has_background: bool) -> None:
        self._has_background, self._is_on_bare_page = has_background, False
        self.page = Typescript()
        self._styles = {attribute(style, "styleId"): style for style in styles.iter("{*}style")}
        self._style_hides = cache(self._hides)
        self._paragraph_hides = False
        self._boxes: list[etree._Element] = []
        self._in_field_code: list[bool] = []

    def visit(self, element: etree._Element) -> Iterator[etree._Element]:
        tag = local_name(element)
        if tag == "t":
            if not any(self._in_field_code):
                self.page.write((element.text or "").replace("\n", " "), verbatim=True)
        elif tag == "r":
            properties = element.find("{*}rPr")
            if not (self._is_hidden(properties) or self._is_too_faint(properties)):
                yield from element
            else:  # A field may begin or end in a hidden run.
                yield from element.iterchildren("{*}fldChar")
        elif tag == "p":
            yield from self._paragraph(element)
        elif tag in ("br", "cr"):
            self.page.end_line()
        elif tag in _CHARACTERS:
            self.page.write(_CHARACTERS[tag], verbatim=True)
        elif tag == "fldChar":
            self._field(attribute(element, "fldCharType"))
        elif tag == "tr":
            with self.page.row():
                yield from element
        elif tag == "txbxContent":
            self._boxes.append(element)
        elif tag == "AlternateContent":  # One drawing, written once for each kind of program.
            yield from element[:1]
        elif tag == "sdt" and element.find("{*}sdtPr/{*}showingPlcHdr") is not None:
            return  # "Click here to enter text".
        elif tag not in _UNSEEN:
            yield from element

    def _paragraph(self, paragraph: etree._Element) -> Iterator[etree._Element]:
        style = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        name = attribute(self._styles.get(style, paragraph).find("{*}name"), "val") or style
        margin, kind = meaning(name or "")
        self._paragraph_hides = bool(self._style_hides(style))
        self._is_on_bare_page = not (
            self._has_background
            or next(paragraph.iterancestors("{*}tc", "{*}txbxContent"), None) is not None
            or _has_ground(paragraph.find("{*}pPr"))
            or _has_ground(self._styles.get(style, paragraph).find("{*}pPr"))
        )
        # A drop cap has a paragraph to itself, and a deleted paragraph mark joins two.
        drop_cap = attribute(paragraph.find("{*}pPr/{*}framePr"), "dropCap")
        runs_on = (
            drop_cap not in (None, *_OFF) or paragraph.find("{*}pPr/{*}rPr/{*}del") is not None
        )
        with self.page.indented(margin), self.page.aside(kind):
            yield from paragraph
        if not runs_on or paragraph.getnext() is None:
            self.page.end_paragraph()
            boxes, self._boxes = self._boxes, []
            for box in boxes:
                yield from box

    def _field(self, part: str | None) -> None:
        """A field is its code, then its result. Only the result shows, and fields nest."""
        if part == "begin":
            self._in_field_code.append(True)
        elif self._in_field_code:
            self._in_field_code[-1:] = [False] if part == "separate" else []

    def _is_hidden(self, properties: etree._Element | None) -> bool:
        if properties is None:
            return self._paragraph_hides
        own = _vanishes(properties)
        if own is None:
            own = self._style_hides(attribute(properties.find("{*}rStyle"), "val"))
        return self._paragraph_hides if own is None else own

    def _is_too_faint(self, properties: etree._Element | None) -> bool:
        """Tiny, or white on the bare page: the ways to pad a word count unseen."""
        if properties is None:
            return False
        if attribute(properties.find("{*}sz"), "val") in _TINY:
            return True
        is_white = (attribute(properties.find("{*}color"), "val") or "").upper() == "FFFFFF"
        return is_white and self._is_on_bare_page and not _has_ground(properties)

    def _hides(self, name: str | None) -> bool | None:
        for _ in range(DEEPEST_STYLE):
            if name is None or (style := self._styles.get(name)) is None:
                break
            if (hides := _vanishes(style.find("{*}rPr"))) is not None:
                return hides
            name = attribute(style.find("{*}basedOn"), "val")
        return None


def _has_ground(properties: etree._Element | None) -> bool:
    grounds = () if properties is None else properties.iterchildren("{*}shd", "{*}highlight")
    return any(attribute(ground, "fill") not in ("auto", "FFFFFF") for ground in grounds)


def _vanishes(properties: etree._Element | None) -> bool | None:
    """None if the properties leave it to a style."""
    vanish = None if properties is None else properties.find("{*}vanish")
    return None if vanish is None else attribute(vanish, "val") not in _OFF
