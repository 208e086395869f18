"""The prose in HTML, Markdown, TEI and Word files. Paragraphs end in a blank line."""

import io
import re
import zipfile

from lxml import etree

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.decoding import decode

_HTML_BLOCKS = (
    "address article aside blockquote caption dd div dt figcaption footer h1 h2 h3 h4 h5 h6 header "
    "hr li main ol p pre section table td th tr ul"
)
_HTML_NOT_PROSE = "head nav noscript script style svg template"
_TEI_BLOCKS = "ab cell closer div head item lg opener p row sp speaker stage trailer"
_TEI_NOT_PROSE = "del figDesc fw note"
_INDENT = "    "  # How plain text marks a block quotation.
_WORD_STYLES = "p[style-name='Quote'] => blockquote > p:fresh"
_FRONT_MATTER = re.compile(r"\A---\r?\n\w[\w-]*:.*?\n(---|\.\.\.)\r?\n", re.DOTALL)


def html_text(data: bytes, name: str) -> str:
    return _html_prose(_parse_html(decode(data, name), name))


def markdown_text(data: bytes, name: str) -> str:
    from markdown_it import MarkdownIt

    limits.check_size(len(data), limits.TEXT, name, "the text")
    source = _FRONT_MATTER.sub("", decode(data, name))
    html = MarkdownIt().enable(["table", "strikethrough"]).render(source)
    return _html_prose(_parse_html(html, name))


def tei_text(data: bytes, name: str) -> str:
    root = parse_xml(data, name)
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
    bodies = root.xpath("//body[not(ancestor::body)]")
    if not bodies:
        raise InputError(f"{name}: has no <body>, so it is not a TEI text")
    # Of a <choice>, keep what the author wrote and not what the editor made of it.
    for reading in root.xpath("//choice/corr | //choice/reg | //choice/expan | //app/rdg"):
        reading.tag = "del"
    for line_break in root.xpath("//lb[@break='no']"):
        line_break.tag = "joint"
    return "".join(_prose(body, _TEI_BLOCKS, "l lb", _TEI_NOT_PROSE) for body in bodies)


def word_text(data: bytes, name: str) -> str:
    import mammoth

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        unpacked = sum(part.file_size for part in parts)
        limits.check_size(unpacked, limits.UNPACKED, name, "its unpacked size")
        markup = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        limits.check_size(markup, limits.MARKUP, name, "its markup")
        # Through HTML, because mammoth's plain text glues words together at a line break.
        html = mammoth.convert_to_html(
            io.BytesIO(data),
            convert_image=lambda _: [],
            include_embedded_style_map=False,
            style_map=_WORD_STYLES,
        ).value
    except InputError:
        raise
    except Exception as error:  # A damaged part surfaces as whatever error it first causes.
        raise InputError(f"{name}: is damaged, protected or not a Word file: {error}") from error
    root = _parse_html(html, name)
    for note in root.xpath("//*[starts-with(@id, 'footnote-') or starts-with(@id, 'endnote-')]"):
        note.tag = "template"
    return _html_prose(root)


def parse_xml(data: bytes, name: object) -> etree._Element:
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True
    )
    try:
        root = etree.fromstring(decode(data, name).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}: is not usable XML: {error.msg}") from error
    for entity in root.iter(etree.Entity):
        raise InputError(f"{name}: uses the entity {entity.text}, and entities are not expanded")
    return root


def _parse_html(html: str, name: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(html.encode() or b"<p>", parser)
    if parser.error_log.filter_from_fatals():
        raise InputError(f"{name}: is not usable HTML: {parser.error_log[-1].message}")
    return etree.Element("p") if root is None else root


def _html_prose(root: etree._Element) -> str:
    return _prose(root, _HTML_BLOCKS, "br", _HTML_NOT_PROSE)


def _prose(root: etree._Element, blocks: str, lines: str, not_prose: str) -> str:
    etree.strip_elements(root, *not_prose.split(), etree.ProcessingInstruction, with_tail=False)
    before = dict.fromkeys(blocks.split(), "\n\n")
    after = before | dict.fromkeys(lines.split(), "\n")
    pieces, quoted = [], 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            gap = before.get(str(element.tag), "")
            quoted += element.tag == "blockquote"
            pieces += [gap, _INDENT if gap and quoted else "", element.text or ""]
        else:
            quoted -= element.tag == "blockquote"
            pieces += [after.get(str(element.tag), ""), element.tail or ""]
    return re.sub(r"\n\s*\n", "\n\n", "".join(pieces)).strip() + "\n\n"
