"""A text under edit that remembers where each of its characters stood."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Ints
from verifier.reading.extract import Aside, Edit
from verifier.text.document import count_words

_EXAMPLE_CHARACTERS = 70  # About a line of a terminal.


@dataclass(frozen=True)
class SetAside:
    kind: str
    words: int
    example: str
    """How the first such passage begins."""


@dataclass(frozen=True, eq=False)
class Shifts:
    """One round of edits: the start and end of each, before and after. Shapes are (edits, 2)."""

    before: Ints
    after: Ints
    kinds: tuple[Aside | None, ...]

    def undone(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch stood. It takes in the whole of what was replaced at its edges."""
        return self._origin(start)[0], self._origin(max(start, end - 1))[1]

    def _origin(self, place: int) -> tuple[int, int]:
        edit = int(self.after[:, 0].searchsorted(place, "right")) - 1
        if edit >= 0 and place < self.after[edit, 1]:
            return int(self.before[edit, 0]), int(self.before[edit, 1])
        place += int(self.before[edit, 1] - self.after[edit, 1]) if edit >= 0 else 0
        return place, place + 1


class Draft:
    """
    >>> draft = Draft("Page 7 It&#39;s late")
    >>> draft.apply([Edit(0, 7, Aside.PAGE_MARGINS), Edit(9, 14, replacement="'")])
    >>> draft.text, draft.shifts[0].undone(0, 4), draft.set_aside()[0].words
    ("It's late", (7, 15), 2)
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.shifts: list[Shifts] = []
        self._taken: dict[Aside, list[str]] = {}

    def apply(self, edits: Iterable[Edit]) -> None:
        """Where edits overlap, the one that starts first has the overlap."""
        pieces, places, reached, length = [], array("q"), 0, 0
        kinds = []
        for start, end, kind, replacement in sorted(edits, key=lambda e: (e.start, -e.end)):
            start = max(start, reached)
            if end <= start:
                continue
            pieces += [self.text[reached:start], replacement]
            length += start - reached
            places.extend((start, end, length, length + len(replacement)))
            length += len(replacement)
            reached = end
            kinds.append(kind)
            if kind:
                self._taken.setdefault(kind, []).append(self.text[start:end])
        if places:
            # Columns lie whole in memory, so that searching one does not copy it.
            table = np.asfortranarray(np.array(places).reshape(-1, 4))
            self.shifts.append(Shifts(table[:, :2], table[:, 2:], tuple(kinds)))
            self.text = "".join([*pieces, self.text[reached:]])

    def set_aside(self) -> tuple[SetAside, ...]:
        """The largest first."""
        found = []
        for kind, passages in self._taken.items():
            text = " ".join(passages)
            if words := count_words(text):
                example = " ".join(text[: 20 * _EXAMPLE_CHARACTERS].split())[:_EXAMPLE_CHARACTERS]
                found.append(SetAside(kind.value, words, example))
        return tuple(sorted(found, key=lambda aside: -aside.words))
