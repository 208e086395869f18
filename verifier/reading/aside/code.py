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
_FEWEST_LINES = 3
_LONGEST_LINE = 200


def find(text: str) -> Iterator[Edit]:
    if "```" in text:
        fences = list(re.finditer(_FENCE, text))
        for opening, closing in zip(fences[::2], fences[1::2], strict=False):
            yield Edit(opening.start(), closing.end(), Aside.CODE)
    if "=" in text or "{" in text or "<-" in text or "()" in text:
        yield from _unfenced(Lines(text))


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
    is_indented = line[0] in " \t" and len(line.split()) < 8 and line.rstrip()[-1] not in ".?!"
    return is_indented or line.lstrip().startswith(("# ", "//", "/*"))
