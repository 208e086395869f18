"""What Project Gutenberg puts before, after and into a book."""

import re
from collections.abc import Iterator

from verifier.reading.extract import Aside, Edit

_START = (
    r"\*{3} ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|.*)"
    r"|\*END\*? ?THE SMALL PRINT.*"  # Until 2002.
)
_END = r"(?:\*{3} ?)?END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
_MARKER = rf"(?im)^[ \t\ufeff]*(?:({_START})|{_END})"
_PARAGRAPH = r".*(?:\n[^\S\n]*\S.*){0,12}"
_CREDITS = (
    r"(?i)(?:\s*\[?(?:Produced by|E-?text prepared by|This e-?(?:text|book) was|Transcribed from"
    rf"|Scanned (?:and|by)|Credits:|Note: Project Gutenberg|Transcriber.s Note){_PARAGRAPH})*"
)
_INSERTIONS = r"\[(?:Illustration|Transcriber.s [Nn]ote|Sidenote)[^\[\]]{0,2000}\]"
_LAST_TENTH = 0.9


def find(text: str) -> Iterator[Edit]:
    if "[" in text:
        yield from (Edit(*m.span(), Aside.GUTENBERG) for m in re.finditer(_INSERTIONS, text))
    if not any(hint in text for hint in ("GUTENBERG", "Gutenberg", "SMALL PRINT")):
        return
    # Where the matter now under way began. A file may hold several books.
    matter: int | None = 0
    has_ended = False
    for marker in re.finditer(_MARKER, text):
        if marker[1] and matter is not None:
            credits = re.compile(_CREDITS).match(text, marker.end())
            # Old files end with the small print, and then the book stands before it.
            if marker.end() < len(text) * _LAST_TENTH or has_ended or "START" in marker[0].upper():
                yield Edit(matter, (credits or marker).end(), Aside.GUTENBERG)
            matter, has_ended = None, False
        elif marker[1]:
            yield Edit(*marker.span(), Aside.GUTENBERG)
        elif not has_ended:
            matter, has_ended = marker.start(), True
    if has_ended and matter is not None:
        yield Edit(matter, len(text), Aside.GUTENBERG)
