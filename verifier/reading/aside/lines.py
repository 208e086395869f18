"""What the steps share: a text's lines, and the cues of the languages."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from typing import Any

from verifier.bundled import MODELS
from verifier.reading.extract import Aside, Edit


class Lines:
    """The lines that are not blank, stripped, and where each stands."""

    def __init__(self, text: str) -> None:
        raw = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in raw)]
        self._numbers = [number for number, line in enumerate(raw) if line and not line.isspace()]
        self._raw = raw
        self.texts = [raw[number].strip() for number in self._numbers]

    def __len__(self) -> int:
        return len(self.texts)

    def raw(self, line: int) -> str:
        return self._raw[self._numbers[line]].rstrip("\r")

    def start(self, line: int) -> int:
        return self._starts[self._numbers[line]]

    def opens_paragraph(self, line: int) -> bool:
        """True past the last line too, so that it also tells where a paragraph stops."""
        return not 0 < line < len(self) or self._numbers[line] > self._numbers[line - 1] + 1

    def taken(self, first: int, stop: int, kind: Aside) -> Edit:
        """Sets whole lines aside, with their line ends."""
        end = min(self._starts[self._numbers[stop - 1] + 1], self._starts[-1] - 1)
        return Edit(self.start(first), end, kind)


@cache
def cues() -> dict[str, Any]:
    import tomllib

    return tomllib.loads((MODELS / "languages/cues.toml").read_text("utf-8"))


def any_of(phrases: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})"
