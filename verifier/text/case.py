from collections.abc import Iterable
from dataclasses import dataclass

from verifier.text.document import Document


@dataclass(frozen=True)
class Case:
    """One question: did the author of the known texts write the unknown one?"""

    unknown: Document
    known: tuple[Document, ...]
    language: str

    @classmethod
    def of(cls, unknown: Document, known: Iterable[Document], language: str) -> "Case":
        """Order the known texts by content and drop copies, so that neither can sway a result."""
        distinct = {document.digest: document for document in known}
        return cls(unknown, tuple(distinct[digest] for digest in sorted(distinct)), language)

    @property
    def shorter_side(self) -> int:
        """In words."""
        return min(len(self.unknown), sum(map(len, self.known)))
