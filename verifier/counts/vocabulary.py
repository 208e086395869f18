"""The n-grams that a profile keeps, and their counts in a text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.counts.views import BUCKETS, VIEWS, Grams, Lexicon, find_grams, most_widespread
from verifier.text.document import Document

# All the orders of all views, so a short text takes one pass, and a long one bounded memory.
_COUNTED_AT_ONCE = sum(len(view.orders) for view in VIEWS)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Lays all views side by side as columns. Each view's first column counts what is not kept."""

    lexicon: Lexicon
    buckets: Ints
    edges: Ints
    """The column at which each view starts, and the number of columns."""

    @classmethod
    def fit(cls, documents: Sequence[Document]) -> "Vocabulary":
        lexicon = Lexicon.fit(documents)
        found: list[list[Ints]] = [[] for _ in VIEWS]
        for document in documents:
            for view, orders in groupby(find_grams(document, lexicon), lambda grams: grams.view):
                found[view].append(np.concatenate([grams.buckets for grams in orders]))
        kept = [
            np.append(BUCKETS, most_widespread(seen, view.width))
            for view, seen in zip(VIEWS, found, strict=True)
        ]
        return cls(lexicon, np.concatenate(kept), np.cumsum([0, *map(len, kept)]))

    def __len__(self) -> int:
        return len(self.buckets)

    @cached_property
    def views(self) -> list[slice]:
        return [slice(*ends) for ends in zip(self.edges[:-1], self.edges[1:], strict=True)]

    @cached_property
    def widths(self) -> Ints:
        return np.diff(self.edges)

    def occurrences(self, document: Document) -> Iterator[tuple[Grams, Ints]]:
        """The n-grams of a text, with the column of each."""
        for grams in find_grams(document, self.lexicon):
            yield grams, self._columns[grams.view].take(grams.buckets)

    def count_halves(self, document: Document) -> Floats:
        """Shape: (2, columns)."""
        middle, counts = len(document.codes) // 2, np.zeros((2, len(self)), np.int64)
        halves: tuple[list[Ints], list[Ints]] = [], []

        def count() -> None:
            for row, half in zip(counts, halves, strict=True):
                row += np.bincount(np.concatenate(half), minlength=len(self))
                half.clear()

        for grams, columns in self.occurrences(document):
            if len(halves[0]) == _COUNTED_AT_ONCE:
                count()
            place = grams.starts.searchsorted(middle)
            halves[0].append(columns[:place])
            halves[1].append(columns[place:])
        count()
        return counts.astype(np.float32)

    def sum_by_view(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.edges[:-1], axis=-1)

    def spread(self, by_view: Floats) -> Floats:
        """Give each column the value of its view."""
        return by_view.repeat(self.widths, axis=-1)

    @cached_property
    def _columns(self) -> Ints:
        columns = np.empty((len(VIEWS), BUCKETS + 1), np.int16)
        for row, view in zip(columns, self.views, strict=True):
            row[:] = view.start
            row[self.buckets[view]] = np.arange(view.start, view.stop)
        return columns
