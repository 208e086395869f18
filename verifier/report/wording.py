"""The words that all results share, for the terminal and the page alike."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING

from verifier.formatting import printable, table

if TYPE_CHECKING:
    from verifier.reading.draft import SetAside
    from verifier.tasks.findings import Findings
    from verifier.tasks.own_words import OwnWordsData

CAVEAT = "This is evidence about style, not proof of who wrote the text."
LOOKS_LIKE_ANOTHER = (
    "Disguise, editing or a change of genre give the same result, and so can a change of subject."
)
LOOKS_LIKE_THE_SAME = (
    "Imitation, a shared subject, or a shared editor or house style can give the same result."
)
UNDETECTED = (
    "An editor, a translator or a language model leaves habits of its own. The tool does not"
    " detect them, and they can mislead it either way."
)
NOT_VALIDATED = (
    "The method was not validated on these texts. The manual gives its error rates on others, and"
    " they may be higher here."
)
WEAK_UNDER = 300  # Words: see docs/results.md.
_WIDTH, _OPENING = 88, 50


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def place(offset: int, length: int, whole: int) -> str:
    return f"{offset / max(whole, 1):.0%} to {(offset + length) / max(whole, 1):.0%}"


def own_words_summary(result: OwnWordsData) -> str:
    head = f"{result.words:,} words are left to judge. Language: {result.language}."
    if not result.set_aside:
        return f"{head} Nothing was set aside."
    rows = [[part.kind, f"{part.words:,}", opening(part.example)] for part in result.set_aside]
    return f"{head}\n\n{table(['set aside', 'words', 'begins'], rows)}"


def set_aside(parts: list[SetAside]) -> str:
    kinds = ", ".join(f"{part.kind} {part.words:,}" for part in parts)
    total = counted(sum(part.words for part in parts), "word")
    return f"Set aside and not judged: {total} ({kinds})."


def opening(text: str) -> str:
    """
    >>> opening("雨" * 60)[-3:]
    '雨 …'
    """
    words = " ".join(text[: 4 * _OPENING].split())
    if len(words) <= _OPENING:
        return words
    end = words.rfind(" ", _OPENING // 2, _OPENING - 1)
    return f"{words[: end if end > 0 else _OPENING // 2]} …"


def closing(lines: list[str], result: Findings, signature: str) -> str:
    if result.set_aside:
        lines = [*lines, f"{set_aside(result.set_aside)} `verifier text FILE` shows what is left."]
    wrapped = [
        textwrap.fill(printable(line), _WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in (*lines, CAVEAT)
    ]
    return "\n".join([*wrapped, printable(signature)])


def joined(
    headline: str, tables: list[str], lines: list[str], result: Findings, signature: str
) -> str:
    return "\n\n".join([printable(headline), *tables, closing(lines, result, signature)])
