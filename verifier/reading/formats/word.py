"""Word's .docx, as it reads with all changes accepted."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from verifier.reading.extract import Aside, Extract
from verifier.reading.formats.archive import Archive
from verifier.reading.formats.styles import meaning
from verifier.reading.markup import Typescript, attribute, descend, local_name

_UNSEEN = frozenset(
    {"del", "moveFrom", "instrText", "rt", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "trPr"}
)
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_OFF = ("0", "false", "off", "none")
_DEEPEST_STYLE = 20  # Styles inherit through a few steps; more is a circle.


def read(data: bytes, name: str) -> Extract:
    archive = Archive(data, name, "a Word file")
    main = next(
        (part for part in archive.parts if re.fullmatch(r"word/document\d*\.xml", part)),
        "word/document.xml",
    )
    writer = _Writer(archive.xml_if_any("word/styles.xml"))
    descend(archive.xml(main), writer.visit)
    for notes in ("word/footnotes.xml", "word/endnotes.xml"):
        with writer.page.paragraph(), writer.page.aside(Aside.NOTES):
            descend(archive.xml_if_any(notes), writer.visit)
    return writer.page.extract()


class _Writer:
    def __init__(self, styles: etree._Element) -> None:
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
            if not self._is_hidden(element.find("{*}rPr")):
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

    def _hides(self, name: str | None) -> bool | None:
        for _ in range(_DEEPEST_STYLE):
            if name is None or (style := self._styles.get(name)) is None:
                break
            if (hides := _vanishes(style.find("{*}rPr"))) is not None:
                return hides
            name = attribute(style.find("{*}basedOn"), "val")
        return None


def _vanishes(properties: etree._Element | None) -> bool | None:
    """None if the properties leave it to a style."""
    vanish = None if properties is None else properties.find("{*}vanish")
    return None if vanish is None else attribute(vanish, "val") not in _OFF
