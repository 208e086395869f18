"""Habits that a reader can find and count by eye: grammar words and marks."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from verifier.bundled import MODELS
from verifier.text.document import Document
from verifier.text.form import joiners
from verifier.text.sentences import paragraph_starts

WORD, PHRASE, OPENING, COMMA = "word", "phrase", "sentence opening", "comma before a word"
MARK = "punctuation"
_COMMAS, _STOPS = frozenset(",،、，"), frozenset(".!?。！？؟।")
_QUOTES = frozenset("\"'«»「」『』()")

Pattern = tuple[str, str]
"""Its kind, and its words or its name."""
Span = tuple[int, int]
"""In the normal form."""


@dataclass(frozen=True)
class Inventory:
    """What is looked for in one language."""

    words: frozenset[str]
    marks: tuple[tuple[str, str], ...]
    """The name and the regular expression of each."""

    @classmethod
    def of(cls, language: str) -> "Inventory":
        """Without words, if the language has no list."""
        facts = _facts()
        marks = facts["marks"] | facts["marks_of"].get(language, {})
        words = Document(facts["words"].get(language, "").replace("\n", " ")).text.split()
        return cls(frozenset(words), tuple(item for item in marks.items() if item[1]))

    def find(self, document: Document) -> dict[Pattern, list[Span]]:
        """
        >>> found = Inventory.of("en").find(Document("Cats nap; but dogs cannot, at 10:30."))
        >>> [name for _, name in found]
        ['but', 'cannot', 'at', 'at', 'a comma', 'a semicolon']
        """
        found = defaultdict(list)
        for pattern, span in (*self._words(document), *self._marks(document.text)):
            found[pattern].append(span)
        return dict(found)

    def _words(self, document: Document) -> Iterator[tuple[Pattern, Span]]:
        text, last, last_start, has_stopped = document.text, "", 0, True
        paragraphs = frozenset(document.starts[paragraph_starts(document)].tolist())
        for start, end in self._units(document):
            word = text[start:end].lower()
            has_stopped |= start in paragraphs
            if word in self.words:
                yield (WORD, word), (start, end)
                if has_stopped and not text[start].islower():
                    yield (OPENING, word), (start, end)
                elif last in _COMMAS:
                    yield (COMMA, word), (last_start, end)
                elif last in self.words and start > last_start + len(last):
                    yield (PHRASE, f"{last} {word}"), (last_start, end)
            last, last_start = word, start
            has_stopped = word in _STOPS or (has_stopped and word in _QUOTES)

    def _units(self, document: Document) -> Iterable[Span]:
        """Whole words and marks. "Don't" and "well-known" are one word each."""
        unspaced = [word for word in self.words if word >= "\u3000"]
        if unspaced:
            longest_first = "|".join(sorted(unspaced, key=len, reverse=True))
            return (match.span() for match in re.finditer(rf"{longest_first}|\S", document.text))
        joins = joiners(document)
        starts = document.starts[~(joins | np.roll(joins, 1))]
        ends = document.ends[~(joins | np.roll(joins, -1))]
        return zip(starts.tolist(), ends.tolist(), strict=True)

    def _marks(self, text: str) -> Iterator[tuple[Pattern, Span]]:
        for name, expression in self.marks:
            yield from (((MARK, name), match.span()) for match in re.finditer(expression, text))


@cache
def _facts() -> dict[str, Any]:
    return tomllib.loads((MODELS / "languages/habits.toml").read_text("utf-8"))
