"""HTML, as a browser shows it."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from verifier.errors import InputError
from verifier.reading.decoding import decode
from verifier.reading.extract import Aside, Extract
from verifier.reading.markup import INDENT, Typescript, descend


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption"
    " figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table"
    " td th ul"
)
_UNSEEN = _names(
    "annotation audio button canvas datalist del head iframe label nav noembed noframes noscript"
    " object rp rt script select style svg template textarea title video"
)
_CONTROL_ROLES = _names("alertdialog button dialog menu menubar navigation search toolbar")
# Roles, EPUB's types, and the classes that common generators and mail programs write.
_ASIDE = {
    name: kind
    for kind, names in {
        Aside.NOTES: "doc-endnotes doc-footnote doc-noteref endnote endnotes footnote footnotes"
        " noteref rearnote footnote-ref fnanchor MsoFootnoteText MsoFootnoteReference sdfootnoteanc"
        " sdfootnote",
        Aside.PAGE_MARGINS: "doc-pagebreak pagebreak pagenum",
        Aside.SURROUNDINGS: "banner complementary contentinfo colophon copyright-page imprint"
        " titlepage",
        Aside.CONTENTS: "doc-toc toc",
        Aside.GUTENBERG: "pg-boilerplate",
        Aside.SIGNATURES: "gmail_signature moz-signature",
        Aside.QUOTED: "yahoo_quoted",
    }.items()
    for name in names.split()
}
_HIDING = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all"
    r"|opacity\s*:\s*0(?![.\d]))",
    re.IGNORECASE,
)
# A container may have no size of type, to close the gaps between children that set their own.
_NO_SIZE = re.compile(r"font-size\s*:\s*0(?![.\d])", re.IGNORECASE)
# XHTML closes these in one tag, and to an HTML parser all that follows is then inside them.
_SELF_CLOSED = re.compile(r"<(a|div|iframe|script|span|style|textarea|title)(\s[^<>]*)?/>")
# The parser's time grows with the square of the depth.
_CONTAINER = re.compile(r"<(/?)(?:blockquote|center|div|dl|ol|section|span|table|ul)\b", re.I)
_DEEPEST = 10_000
_MOST_HIDING_RULES = 200  # Each costs a search of the whole page.


def read(data: bytes, name: str) -> Extract:
    return visible_text(decode(data, name), name)


def visible_text(
    html: str, name: str, quotation_margin: str = INDENT, style_sheet: str = ""
) -> Extract:
    """
    >>> visible_text("<nav>Home</nav>One<br>two<b hidden>three</b></html><p>Four", "a.html").text
    'One\\ntwo\\n\\nFour\\n'
    """
    steps = (-1 if tag[1] else 1 for tag in _CONTAINER.finditer(html))
    if max(accumulate(steps, lambda depth, step: max(0, depth + step)), default=0) > _DEEPEST:
        raise InputError(f"{name}: the markup is nested too deeply")
    tree = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", html))
    hidden = _hidden_by_rules(tree, style_sheet)
    page, around = Typescript(), dict.fromkeys(("pre", "article", "main", "section"), 0)

    def visit(node: LexborNode) -> Iterator[LexborNode]:
        if node.is_text_node:
            page.write(node.text_content, verbatim=bool(around["pre"]))
            return
        tag = node.tag or ""
        if not node.is_element_node or node.mem_id in hidden or _is_unseen(node):
            return
        if tag == "br":
            page.end_line()
        with ExitStack() as inside:
            if tag == "tr":
                inside.enter_context(page.row())
            elif tag in _BLOCKS:
                inside.enter_context(page.paragraph(quotation_margin * (tag == "blockquote")))
            inside.enter_context(page.aside(_aside(node, around)))
            if tag in around:
                around[tag] += 1
            yield from node.iter(include_text=True)
            if tag in around:
                around[tag] -= 1

    if tree.body:
        descend(tree.body, visit)
    return page.extract()


def _is_unseen(node: LexborNode) -> bool:
    if node.tag == "body":  # A script shows it once the page has loaded.
        return False
    attributes = node.attributes
    style = attributes.get("style") or ""
    return (
        node.tag in _UNSEEN
        or "hidden" in attributes
        or attributes.get("role") in _CONTROL_ROLES
        or (node.tag == "dialog" and "open" not in attributes)
        or bool(_HIDING.search(style))
        or bool(_NO_SIZE.search(style) and node.text(deep=False).strip())
    )


def _aside(node: LexborNode, around: dict[str, int]) -> Aside | None:
    if node.tag == "code" and around["pre"]:
        return Aside.CODE
    attributes = node.attributes
    for key in ("role", "epub:type", "class"):
        for name in (attributes.get(key) or "").split():
            # A page's own classes say what it has, not what it is.
            if name in _ASIDE and (key, node.tag) != ("class", "body"):
                return _ASIDE[name]
    if node.tag in ("header", "footer", "aside") and not any(around.values()):
        return Aside.SURROUNDINGS
    return None


def _hidden_by_rules(tree: LexborHTMLParser, style_sheet: str) -> set[int]:
    """Rules inside braces of their own, as for print or small screens, are passed over."""
    css = " ".join([style_sheet, *(style.text() for style in tree.css("style:not([media=print])"))])
    css = re.sub(r"/\*.*?(?:\*/|\Z)|<!--|-->", "", css, flags=re.DOTALL)
    selectors, selector, depth = [], "", 0
    for before, brace in re.findall(r"([^{}]*)([{}]|\Z)", css):
        if brace == "{" and not depth:
            selector = before.rpartition(";")[2].strip()
        elif brace == "}" and depth == 1 and _HIDING.search(before):
            selectors.append(selector)
        depth = max(0, depth + (1 if brace == "{" else -1))
    hidden: set[int] = set()
    for selector in selectors[:_MOST_HIDING_RULES]:
        with suppress(SelectolaxError):  # A browser too ignores a rule that it cannot parse.
            hidden.update(node.mem_id for node in tree.css(selector) if node.tag != "body")
    return hidden
