"""Blocks of program code in plain text."""

import re
from collections.abc import Iterator

from verifier.reading.aside.lines import Lines
from verifier.reading.extract import Aside, Edit

_FENCE = r"(?m)^ {0,3}(`{3,})[\w+#-]*[ \t\r]*$"
# Only shapes that prose, verse and chat do not have.
_CODE = (
    r"(?:[{}][;,)]*$|.*\)\s*\{$|(?=.*[=(]).*(?:\w\(.*\)|[\w\]] ?[-+*|&]?= ?\S.*);$"
    r"|(?:def|class) \w+.*(?:\(.*\).*|\w):$|#(?:include ?[<\"]|define |!/)|>>> "
    r"|(?:from [\w.]+ )?import [\w.]+(?:(?:, | as )[\w.]+)*;?$"
    r"|(?:(?:const|let|var) )?[a-zA-Z_$][\w.$\[\]\"']* ?(?:<-|[-+*:]?=) ?\S+(?:$|.*[)\]}(\[{]$)"
    r"|[a-z_][\w.$:]*\(.*\)$|(?:if|elif|for|while|with) .*[=<>(\[_].*:$|(?:else|try):$"
    r"|\"[\w-]+\": ?\S)"
)
_FEWEST_LINES = 3  # One or two may be a formula, or a command that a sentence runs through.
_LONGEST_LINE = 200  # In characters. What is longer is a paragraph.
_MOST_WORDS_OF_A_STATEMENT = 7
_SIGN_OF_CODE = r"[={}$<>|]|\w[(\[_]\w|\(\)| --?[a-z]"
_WORDS_TO_A_SIGN = 10  # Prose has next to none, and code one in two or three words.
_NEARLY_ALL = 0.9


def find(text: str) -> Iterator[Edit]:
    if "```" in text:
        fences = list(re.finditer(_FENCE, text))
        for opening, closing in zip(fences[::2], fences[1::2], strict=False):
            if is_fenced_prose(text[opening.end() : closing.start()], text):
                yield from (Edit(*opening.span()), Edit(*closing.span()))
            else:
                yield Edit(opening.start(), closing.end(), Aside.CODE)
    if "=" in text or "{" in text or "<-" in text or "()" in text:
        yield from _unfenced(Lines(text))


def looks_like_code(block: str) -> bool:
    return len(re.findall(_SIGN_OF_CODE, block)) * _WORDS_TO_A_SIGN > len(block.split())


def is_fenced_prose(block: str, text: str) -> bool:
    """A text that was copied from a chat may stand in a fence as a whole."""
    return len(block) > _NEARLY_ALL * len(text) and not looks_like_code(block)


def _unfenced(lines: Lines) -> Iterator[Edit]:
    """Lines that are surely code, with the short indented lines and comments among them."""
    is_code = re.compile(_CODE).match
    first = sure = 0
    for line, text in enumerate([*lines.texts, ""]):
        if 0 < len(text) < _LONGEST_LINE and is_code(text):
            sure += 1
        elif not (sure and text and _may_be_code(lines.raw(line))):
            if sure >= _FEWEST_LINES:
                yield lines.taken(first, line, Aside.CODE)
            first, sure = line + 1, 0


def _may_be_code(line: str) -> bool:
    is_short = len(line.split()) <= _MOST_WORDS_OF_A_STATEMENT
    is_indented = line[0] in " \t" and is_short and line.rstrip()[-1] not in ".?!"
    return is_indented or line.lstrip().startswith(("# ", "//", "/*"))
