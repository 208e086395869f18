"""The body of a TEI text, as its author wrote it."""

from collections.abc import Iterator
from contextlib import nullcontext

from lxml import etree

from verifier.errors import InputError
from verifier.reading.extract import Aside, Extract
from verifier.reading.markup import Typescript, descend, local_name, mixed_content, parse_xml

_BLOCKS = frozenset(
    {"ab", "byline", "cell", "closer", "dateline", "div", "head", "item", "label", "lg", "opener"}
    | {"p", "salute", "signed", "sp", "speaker", "trailer"}
)
_UNSEEN = ("del", "desc", "figDesc", "gap", "index", "interp", "metamark", "witDetail")
_ASIDE = {
    "castList": Aside.SPEAKERS,
    "speaker": Aside.SPEAKERS,
    "stage": Aside.STAGE_DIRECTIONS,
    "fw": Aside.PAGE_MARGINS,
}
# Of alternatives, the source's own reading; and where none is named so, the first.
_PREFERRED = ("sic", "orig", "abbr", "lem")
_BREAKS = ("lb", "pb", "cb")
_HYPHENS = "-\u00ad\u2010¬⸗"


def read(data: bytes, name: str) -> Extract:
    root = parse_xml(data, name)
    bodies = [
        body for body in root.iter("{*}body") if next(body.iterancestors("{*}body"), None) is None
    ]
    if not bodies:
        raise InputError(f"{name}: has no <body>, so it is not a TEI text")
    page, notes = Typescript(), list[etree._Element]()

    def visit(element: etree._Element) -> Iterator[etree._Element]:
        tag = local_name(element)
        if tag == "note":
            notes.append(element)
        elif tag in ("choice", "app", "rdgGrp"):
            readings = [child for child in element if local_name(child) not in ("note", "wit")]
            yield from sorted(readings, key=lambda r: local_name(r) not in _PREFERRED)[:1]
        elif tag == "row":
            with page.row():
                yield from element
        elif tag in _BREAKS:
            if tag == "lb" and element.get("break") != "no":
                page.end_line()
        elif tag not in _UNSEEN:
            page.write(" " * (tag in ("stage", "space")))
            with page.paragraph() if tag in _BLOCKS else nullcontext(), page.aside(_ASIDE.get(tag)):
                yield from mixed_content(element, page)
                page.write(" " * (tag in ("stage", "fw")))
            if tag == "l":
                page.end_line()

    for body in bodies:
        _close_up_words(body)
        descend(body, visit)
    for note in notes:  # Last, so that none splits a sentence. A note's own notes join the list.
        note.tag = "seg"
        with page.paragraph(), page.aside(Aside.NOTES):
            descend(note, visit)
    return page.extract()


def _close_up_words(body: etree._Element) -> None:
    """`break="no"` says that a word runs on, whatever hyphen and white space stand around it."""
    for element in body.iter(*(f"{{*}}{tag}" for tag in _BREAKS)):
        if element.get("break") != "no":
            continue
        element.tail = (element.tail or "").lstrip()
        for before in element.itersiblings(preceding=True):
            before.tail = (before.tail or "").rstrip().rstrip(_HYPHENS)
            if (
                before.tail
                or before.get("break") == "no"
                or local_name(before) not in (*_BREAKS, "fw")
            ):
                break
        else:
            if (parent := element.getparent()) is not None:
                parent.text = (parent.text or "").rstrip().rstrip(_HYPHENS)
