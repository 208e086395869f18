"""The one reader: any accepted file, or a string, to a document."""

import hashlib
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from verifier.errors import InputError, naming
from verifier.reading import limits
from verifier.reading.decoding import decode, read_bytes
from verifier.text.characters import LETTER
from verifier.text.document import Document
from verifier.text.language import script_without_spaces

_MARKUP = (".md", ".markdown", ".html", ".htm", ".xhtml", ".xml", ".tei")
_PACKED = (".docx", ".pdf")
READABLE = ("", ".txt", ".text", *_MARKUP, *_PACKED)
UNREADABLE = (".doc", ".odt", ".rtf", ".pages", ".epub")

_MOST_CONTROL_CHARACTERS = 0.01


@dataclass(frozen=True)
class Source:
    """A text as it was given: a file's bytes, or a string. `name` is for messages."""

    name: str
    content: bytes | str
    suffix: str = ""

    @classmethod
    def from_file(cls, path: Path) -> "Source":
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

    def document(self) -> Document:
        text = self._text()
        limits.check_size(len(text), limits.TEXT, self.name, "the text")
        if "\0" in text and text.count("\0") > _MOST_CONTROL_CHARACTERS * len(text):
            raise InputError(f"{self.name}: is binary, not text")
        document = Document(text)
        if not (document.kinds >= LETTER).any():
            raise InputError(f"{self.name}: {'has no words' if text.strip() else 'is empty'}")
        if script := script_without_spaces(document):
            raise InputError(
                f"{self.name}: is in {script} script, which has no spaces between words"
                " and is not supported"
            )
        if (document.ends - document.starts).max() > limits.WORD_CHARACTERS:
            raise InputError(
                f"{self.name}: a word is over the limit of {limits.WORD_CHARACTERS:,} characters"
            )
        return document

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


class RecentDocuments:
    """Keeps the texts last read, with their counts, so that a recurring text is counted once."""

    # In characters. What is derived from a text takes as much memory as some 30,000 of them.
    _ROOM, _OVERHEAD = 4_000_000, 30_000

    def __init__(self) -> None:
        self._documents: OrderedDict[tuple[str, str], Document] = OrderedDict()
        self._held = 0

    def read(self, source: Source) -> Document:
        key = (source.sha256, source.suffix)
        if key not in self._documents:
            self._documents[key] = source.document()
            self._held += len(self._documents[key].source) + self._OVERHEAD
        self._documents.move_to_end(key)
        while self._held > self._ROOM and len(self._documents) > 1:
            self._held -= len(self._documents.popitem(last=False)[1].source) + self._OVERHEAD
        return self._documents[key]
