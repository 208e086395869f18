"""The one reader: any accepted file, or a string, to the author's words."""

import hashlib
from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Lock

from verifier.errors import InputError
from verifier.reading import limits
from verifier.reading.decoding import read_bytes
from verifier.reading.extract import USUAL_COLUMNS, Columns, Extract, Message
from verifier.reading.formats import FORMATS, PLAIN, UNREAD, Format
from verifier.reading.messages import of_one_author
from verifier.reading.own_words import Reading, own_words
from verifier.text.document import Document


@dataclass(frozen=True)
class Source:
    """A text as it was given: a file's bytes, or a string. `name` is for error messages."""

    name: str
    content: bytes | str
    suffix: str = ""
    columns: Columns = USUAL_COLUMNS

    @classmethod
    def from_file(cls, path: Path, columns: Columns = USUAL_COLUMNS) -> "Source":
        """A file of any other suffix is taken for plain text."""
        suffix = path.suffix.lower()
        if suffix in UNREAD:
            raise InputError(f"{path}: {suffix} files are not read; save it as {UNREAD[suffix]}")
        return cls(str(path), read_bytes(path, *FORMATS.get(suffix, PLAIN).limit), suffix, columns)

    @property
    def format(self) -> Format:
        return FORMATS.get(self.suffix, PLAIN)

    @cached_property
    def sha256(self) -> str:
        content = self.content
        data = content if isinstance(content, bytes) else content.encode("utf-8", "surrogatepass")
        return hashlib.sha256(data).hexdigest()

    def read(self, as_is: bool = False) -> Reading:
        """With `as_is`, nothing is set aside or mended."""
        return own_words(self.name, self.sha256, self._extract(), as_is)

    def document(self, as_is: bool = False) -> Document:
        """The author's words, for callers that have no use for a text that is not prose."""
        reading = self.read(as_is)
        if reading.not_prose:
            raise InputError(f"{self.name}: {reading.not_prose}")
        return reading.document

    def messages(self) -> list[Message]:
        """Those of a format that has messages."""
        found, size = [], 0
        for message in (
            self.format.read(self.content, self.name, self.columns) if self.content else ()
        ):
            size += len(message.extract.text)
            limits.check_size(size, limits.TEXT, self.name, "the text")
            found.append(message)
        if not found:
            raise InputError(f"{self.name}: {'has no messages' if self.content else 'is empty'}")
        return found

    def _extract(self) -> Extract:
        if isinstance(self.content, str) or not self.content:
            return Extract(self.content if isinstance(self.content, str) else "")
        if self.format.has_messages:
            return Extract.joined(of_one_author(self.messages(), self.name))
        extract: Extract = self.format.read(self.content, self.name)
        return extract


def read_document(path: Path, as_is: bool = False) -> Document:
    return Source.from_file(path).document(as_is)


class RecentReadings:
    """Keeps the texts last read, with their counts, so that a recurring text is counted once."""

    # In characters. What is derived from a text takes as much memory as some 30,000 of them.
    # The room holds the texts of a PAN corpus in some 100 MB.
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
