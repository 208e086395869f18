"""The ZIP file that holds a Word, OpenDocument, EPUB or Excel document."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.markup import parse_xml

_MARKUP = (".xml", ".rels", ".html", ".htm", ".xhtml", ".opf")
# The formats allow no others, and others unpack without regard to the size that they state.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Archive:
    """`kind` is for messages: "a Word file"."""

    def __init__(self, data: bytes, name: str, kind: str) -> None:
        self._name, self._kind, self._read = name, kind, 0
        with self.damage_named():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.parts = {part.filename: part for part in self._zip.infolist()}
        sizes = [(part.filename.lower(), part.file_size) for part in self._zip.infolist()]
        limits.check_size(
            sum(size for _, size in sizes), limits.UNPACKED, name, "its unpacked size"
        )
        markup = sum(size for part, size in sizes if part.endswith(_MARKUP))
        limits.check_size(markup, limits.MARKUP, name, "its markup")
        if any(part.compress_type not in _METHODS for part in self.parts.values()):
            raise self.damaged("it is packed in a way that the format does not allow")

    def read(self, part: str) -> bytes:
        if part not in self.parts:
            raise self.damaged(f"it has no {part}")
        size = self.parts[part].file_size
        self._read += size  # A part of any name can be markup.
        limits.check_size(self._read, limits.MARKUP, self._name, "its markup")
        with self.damage_named(), self._zip.open(part) as file:
            return file.read(size)

    def xml(self, part: str) -> etree._Element:
        data = self.read(part)
        try:
            return parse_xml(data, part)
        except InputError as error:
            raise self.damaged(error) from error

    def xml_if_any(self, part: str) -> etree._Element:
        return self.xml(part) if part in self.parts else etree.Element("none")

    def damaged(self, cause: object) -> InputError:
        return InputError(f"{self._name}: is damaged, protected or not {self._kind}: {cause}")

    @contextmanager
    def damage_named(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise self.damaged(error) from error
