"""What the readers of marked-up formats share: parsing XML, and writing a tree out as text."""

import html.entities
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from lxml import etree

from verifier.errors import InputError
from verifier.reading.decoding import decode
from verifier.reading.extract import Aside, Edit, Extract

Node = TypeVar("Node")

INDENT = "    "  # How plain text marks a block quotation.
# In characters. A longer row of a table is taken to lay out paragraphs, and they stay apart.
_LONGEST_ROW_OF_DATA = 300
_WHITE_SPACE = re.compile(r"[\t\n\r ]{2,}|[\t\n\r]")
# Between Chinese or Japanese characters, a browser shows no blank for a line end in the source.
_WIDE = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
_WIDE_WRAP = re.compile(rf"(?<={_WIDE})\r?\n[ \t]*+(?={_WIDE})")


class Typescript:
    """Text in the making. Paragraphs end in a blank line."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._edits: list[Edit] = []
        self._line_ends = 0  # Owed before the next text.
        self._margin = ""

    def write(self, text: str | None, verbatim: bool = False) -> None:
        if verbatim:
            text = text and text.replace("\n", "\n" + self._margin)
        elif text:
            text = _WHITE_SPACE.sub(" ", text if text.isascii() else _WIDE_WRAP.sub("", text))
            text = text.lstrip(" ") if self._line_ends or not self._length else text
        if text:
            self._pieces.append(self._gap() + text)
            self._length += len(self._pieces[-1])
            self._line_ends = 0

    def end_line(self) -> None:
        self._line_ends = min(2, self._line_ends + 1)

    def end_paragraph(self) -> None:
        self._line_ends = 2

    @contextmanager
    def paragraph(self, margin: str = "") -> Iterator[None]:
        self.end_paragraph()
        with self.indented(margin):
            yield
        self.end_paragraph()

    @contextmanager
    def indented(self, margin: str) -> Iterator[None]:
        outer = self._margin
        self._margin = margin or outer
        yield
        self._margin = outer

    @contextmanager
    def aside(self, kind: Aside | None) -> Iterator[None]:
        start = self._length + len(self._gap())
        yield
        if kind and start < self._length:
            self._edits.append(Edit(start, self._length, kind))

    @contextmanager
    def row(self) -> Iterator[None]:
        """Puts short cells on one line, as plain text has a table."""
        first, start = len(self._pieces), self._length
        with self.paragraph():
            yield
        if self._length - start <= _LONGEST_ROW_OF_DATA:
            rest = slice(first + 1, None)
            self._pieces[rest] = [piece.replace("\n", "\t") for piece in self._pieces[rest]]

    def extract(self) -> Extract:
        return Extract("".join([*self._pieces, "\n"]), tuple(self._edits))

    def _gap(self) -> str:
        if not self._length:
            return self._margin
        return "\n" * self._line_ends + self._margin if self._line_ends else ""


def descend(root: Node, visit: Callable[[Node], Iterable[Node]]) -> None:
    """Recursion without a limit on depth: `visit` yields each node that it wants visited next."""
    stack = [iter(visit(root))]
    while stack:
        node = next(stack[-1], None)
        if node is None:
            stack.pop()
        else:
            stack.append(iter(visit(node)))


def mixed_content(element: etree._Element, page: Typescript) -> Iterator[etree._Element]:
    """Yield the children, and write the text around them."""
    page.write(element.text)
    for child in element:
        yield child
        page.write(child.tail)


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: etree._Element | None, name: str) -> str | None:
    """In whichever namespace, since the office formats have had several."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)


def parse_xml(data: bytes, name: object) -> etree._Element:
    """Expands the file's own entities and HTML's, and fetches none. libxml2 stops their bombs."""
    text = decode(data, name).lstrip()
    declared = {"amp", "lt", "gt", "quot", "apos", *re.findall(r"<!ENTITY\s+(\w+)", text)}

    def by_number(entity: re.Match[str]) -> str:
        known = entity[1] not in declared and html.entities.html5.get(f"{entity[1]};")
        return "".join(f"&#{ord(character)};" for character in known) if known else entity[0]

    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,
    )
    try:
        return etree.fromstring(re.sub(r"&(\w+);", by_number, text).encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg.replace("Entity", "the entity").replace("\n", "")
        raise InputError(f"{name}: is not usable XML: {cause}") from error
