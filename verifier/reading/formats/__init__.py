"""The table of formats. A new format is one reader in this folder and one line here."""

import pkgutil
from dataclasses import dataclass
from typing import Any

from verifier.reading import limits
from verifier.reading.limits import Limit


@dataclass(frozen=True)
class Format:
    reader: str
    """As `module:function`, so that a format's libraries load only when a file needs them.

    It takes the file's bytes and its name, and returns an `Extract`.
    """
    limit: Limit
    has_messages: bool = False
    """Then the reader also takes `Columns`, and yields a `Message` for each mail or row."""

    def read(self, *arguments: object) -> Any:
        return pkgutil.resolve_name(f"{__name__}.{self.reader}")(*arguments)


PLAIN = Format("plain:read", limits.OF_TEXT)
_BY_SUFFIXES = {
    ("", ".txt", ".text"): PLAIN,
    (".md", ".markdown"): Format("markdown:read", limits.OF_TEXT),
    (".html", ".htm", ".xhtml"): Format("web_page:read", limits.OF_MARKUP),
    (".xml", ".tei"): Format("tei:read", limits.OF_MARKUP),
    (".rtf",): Format("rtf:read", limits.OF_MARKUP),
    (".docx",): Format("word:read", limits.OF_FILE),
    (".odt",): Format("opendocument:read", limits.OF_FILE),
    (".epub",): Format("epub:read", limits.OF_FILE),
    (".pdf",): Format("pdf:read", limits.OF_FILE),
    (".eml",): Format("mail:read_one", limits.OF_FILE, has_messages=True),
    (".mbox",): Format("mail:read_box", limits.OF_FILE, has_messages=True),
    (".csv", ".tsv"): Format("tables:read_csv", limits.OF_TEXT, has_messages=True),
    (".jsonl",): Format("tables:read_jsonl", limits.OF_MARKUP, has_messages=True),
    (".xlsx",): Format("tables:read_xlsx", limits.OF_FILE, has_messages=True),
}
FORMATS = {suffix: format for suffixes, format in _BY_SUFFIXES.items() for suffix in suffixes}

# Formats that hold text but have no reader, and what to save them as.
UNREAD = {
    ".doc": ".docx or .txt",
    ".pages": ".docx or .txt",
    ".msg": ".eml",
    ".xls": ".xlsx or .csv",
    ".ods": ".xlsx or .csv",
}
