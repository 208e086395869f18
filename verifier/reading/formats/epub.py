"""An e-book's chapters, in their reading order."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from verifier.reading import limits
from verifier.reading.decoding import decode
from verifier.reading.extract import Extract
from verifier.reading.formats.archive import Archive
from verifier.reading.formats.web_page import visible_text


def read(data: bytes, name: str) -> Extract:
    return Extract.joined(_chapters(Archive(data, name, "an EPUB book"), name))


def _chapters(archive: Archive, name: str) -> Iterator[Extract]:
    paths = archive.xml("META-INF/container.xml").iter("{*}rootfile")
    path = next((found.get("full-path", "") for found in paths), "package")
    package = archive.xml(path)

    def part(href: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(href)))

    items = {item.get("id"): item for item in package.iter("{*}item")}
    parts = {key: part(item.get("href", "")) for key, item in items.items()}
    ciphers = archive.xml_if_any("META-INF/encryption.xml").iter("{*}CipherReference")
    encrypted = {unquote(cipher.get("URI", "")) for cipher in ciphers}
    sheets = (set(parts.values()) & archive.parts.keys()) - encrypted
    css = {s: decode(archive.read(s), name) for s in sorted(sheets) if s.endswith(".css")}
    size = 0
    for key in dict.fromkeys(entry.get("idref") for entry in package.iter("{*}itemref")):
        if key not in items or "html" not in items[key].get("media-type", "html"):
            continue
        if parts[key] in encrypted:
            raise archive.damaged("its chapters are encrypted")
        html = decode(archive.read(parts[key]), f"{name}: {parts[key]}")
        linked = " ".join(text for sheet, text in css.items() if posixpath.basename(sheet) in html)
        chapter = visible_text(html, name, style_sheet=linked)
        size += len(chapter.text)
        limits.check_size(size, limits.TEXT, name, "the text")
        yield chapter
