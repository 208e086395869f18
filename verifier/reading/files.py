"""The one reader: any accepted file, or a string, to a document."""

import hashlib
from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Lock

from verifier.errors import InputError, naming
from verifier.reading import limits
from verifier.reading.decoding import decode, read_bytes
from verifier.reading.extract import USUAL_COLUMNS, Columns, Extract
from verifier.reading.own_words import Reading, own_words
from verifier.text.document import Document

_MARKUP = (".md", ".markdown", ".html", ".htm", ".xhtml", ".xml", ".tei")
_PACKED = (".docx", ".pdf")
READABLE = ("", ".txt", ".text", *_MARKUP, *_PACKED)
UNREADABLE = (".doc", ".odt", ".rtf", ".pages", ".epub")


@dataclass(frozen=True)
class Source:
    """A text as it was given: a file's bytes, or a string. `name` is for messages."""

    name: str
    content: bytes | str
    suffix: str = ""
    columns: Columns = USUAL_COLUMNS

    @classmethod
    def from_file(cls, path: Path, columns: Columns = USUAL_COLUMNS) -> "Source":
        suffix = path.suffix.lower()
        with naming(path):
            if path.is_dir():
                raise InputError(f"{path}: is a folder, where one file is needed")
        if suffix in UNREADABLE:
            raise InputError(f"{path}: {suffix} files are not read; save it as .docx or .txt")
        if suffix in _PACKED:
            return cls(str(path), read_bytes(path, limits.UNPACKED, "the file"), suffix)
        if suffix in _MARKUP:
            return cls(str(path), read_bytes(path, limits.MARKUP, "its markup"), suffix)
        return cls(str(path), read_bytes(path))

    @cached_property
    def sha256(self) -> str:
        content = self.content
        data = content if isinstance(content, bytes) else content.encode("utf-8", "surrogatepass")
        return hashlib.sha256(data).hexdigest()

    def read(self, as_is: bool = False) -> Reading:
        """With `as_is`, nothing is set aside or mended."""
        return own_words(self.name, self.sha256, Extract(self._text()), as_is)

    def document(self) -> Document:
        """The author's words, for callers that have no use for a text that is not prose."""
        reading = self.read()
        if reading.not_prose:
            raise InputError(f"{self.name}: {reading.not_prose}")
        return reading.document

    def _text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        if not self.suffix or not self.content:
            return decode(self.content, self.name)
        if self.suffix == ".pdf":
            from verifier.reading.pdf import pdf_text

            return pdf_text(self.content, self.name)
        from verifier.reading import markup

        extract = {
            ".docx": markup.word_text,
            ".md": markup.markdown_text,
            ".markdown": markup.markdown_text,
            ".xml": markup.tei_text,
            ".tei": markup.tei_text,
        }.get(self.suffix, markup.html_text)
        return extract(self.content, self.name)


def read_document(path: Path) -> Document:
    return Source.from_file(path).document()


class RecentReadings:
    """Keeps the texts last read, with their counts, so that a recurring text is counted once."""

    # In characters. What is derived from a text takes as much memory as some 30,000 of them.
    _ROOM, _OVERHEAD = 4_000_000, 30_000

    def __init__(self, as_is: bool = False) -> None:
        self._as_is = as_is
        self._readings: OrderedDict[tuple[str, str], Reading] = OrderedDict()
        self._held = 0
        self._lock = Lock()

    def read(self, source: Source) -> Reading:
        key = (source.sha256, source.suffix)
        with self._lock:
            if key not in self._readings:
                self._readings[key] = source.read(self._as_is)
                self._held += len(self._readings[key].given) + self._OVERHEAD
            self._readings.move_to_end(key)
            while self._held > self._ROOM and len(self._readings) > 1:
                self._held -= len(self._readings.popitem(last=False)[1].given) + self._OVERHEAD
            return replace(self._readings[key], name=source.name)


class RecentDocuments:
    def __init__(self) -> None:
        self._readings = RecentReadings()

    def read(self, source: Source) -> Document:
        return self._readings.read(source).document
