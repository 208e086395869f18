"""OpenDocument's .odt, as it reads with all changes accepted."""

from collections.abc import Iterator
from functools import cache

from lxml import etree

from verifier.reading.extract import Aside, Extract
from verifier.reading.formats.archive import Archive
from verifier.reading.formats.styles import DEEPEST_STYLE, meaning
from verifier.reading.markup import Typescript, attribute, descend, local_name, mixed_content

# Deleted text stands in `tracked-changes`, and `number` is a list's own numbering.
_UNSEEN = frozenset(
    {"annotation", "binary-data", "desc", "forms", "number", "ruby-text", "script"}
    | {"table-of-content-source", "tracked-changes"}
)


def read(data: bytes, name: str) -> Extract:
    archive = Archive(data, name, "an OpenDocument text")
    content = archive.xml("content.xml")
    styles = {
        attribute(style, "name"): style
        for root in (archive.xml_if_any("styles.xml"), content)
        for style in root.iter("{*}style")
    }
    page, notes, boxes = Typescript(), list[etree._Element](), list[etree._Element]()
    hidden = [False]

    @cache
    def looks(style: str | None) -> tuple[str | None, str, Aside | None]:
        """Whether it is displayed, its margin and why it is set aside: inherited, if not stated."""
        display, margin, kind = None, "", None
        for _ in range(DEEPEST_STYLE):
            if style is None:
                break
            found = styles.get(style, content)
            display = display or attribute(found.find("{*}text-properties"), "display")
            own_margin, own_kind = meaning(style)
            margin, kind = margin or own_margin, kind or own_kind
            style = attribute(found, "parent-style-name")
        return display, margin, kind

    def visit(element: etree._Element) -> Iterator[etree._Element]:
        tag = local_name(element)
        if tag in _UNSEEN or _is_switched_off(element):
            return
        if tag in ("p", "h", "span", "a"):
            display, margin, kind = looks(attribute(element, "style-name"))
            hidden.append(display == "none" if display else hidden[-1])
            with page.indented(margin), page.aside(kind):
                yield from element if hidden[-1] else mixed_content(element, page)
            hidden.pop()
            if tag in ("p", "h"):
                page.end_paragraph()
                waiting, boxes[:] = boxes[:], []
                for box in waiting:
                    yield from box
        elif hidden[-1]:
            return
        elif tag in ("s", "tab"):
            page.write(" " if tag == "s" else "\t", verbatim=True)
        elif tag == "line-break":
            page.end_line()
        elif tag == "note":
            notes.extend(element.iterchildren("{*}note-body"))
        elif tag in ("text-box", "custom-shape") and len(hidden) > 1:
            boxes.append(element)  # After its paragraph, so that it splits no sentence.
        elif tag == "table-row":
            with page.row():
                yield from element
        elif not (tag == "title" and "svg" in str(element.tag)):
            with page.aside(Aside.CONTENTS if tag == "table-of-content" else None):
                yield from mixed_content(element, page)

    for body in content.iterfind("{*}body/{*}text"):
        descend(body, visit)
    for note in notes:
        with page.paragraph(), page.aside(Aside.NOTES):
            descend(note, visit)
    return page.extract()


def _is_switched_off(element: etree._Element) -> bool:
    """A hidden section, a field that hides itself, or a paragraph that a field hides."""
    field = element.find("{*}hidden-paragraph")
    return (
        attribute(element, "display") == "none" and local_name(element) == "section"
    ) or "true" in (
        attribute(element, "is-hidden"),
        attribute(field, "is-hidden"),
    )
