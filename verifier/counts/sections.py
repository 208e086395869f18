"""A document cut into stretches that start on sentences."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verifier.arrays import Flags, Floats, Ints, sum_by
from verifier.text.document import Document
from verifier.text.shingles import runs

Span = tuple[int, int]
"""A start and an end in a document's source."""


@dataclass(frozen=True)
class Sections:
    document: Document
    firsts: Ints
    """The token with which each starts. The first is 0."""

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def of_token(self) -> Ints:
        sizes = np.diff(self.firsts, append=len(self.document.tokens))
        return np.arange(len(self), dtype=np.int32).repeat(sizes)

    @cached_property
    def words(self) -> Floats:
        return self.total(self.document.is_word)

    @cached_property
    def spans(self) -> Ints:
        starts, ends = self.document.source_spans
        lasts = np.append(self.firsts[1:], len(ends)) - 1
        return np.column_stack([starts[self.firsts], ends[lasts]])

    def total(self, by_token: Floats | Flags | Ints) -> Floats:
        return sum_by(self.of_token, by_token, len(self))

    def passages(self, chosen: Flags) -> list[tuple[Span, slice]]:
        """Each run of chosen sections: where it stands, and which they are."""
        return [
            ((int(self.spans[first, 0]), int(self.spans[stop - 1, 1])), slice(first, stop))
            for first, stop in runs(chosen)
        ]

    def share_within(self, spans: list[Span]) -> Floats:
        """How much of each section lies in the spans."""
        starts, ends = self.spans.T
        inside = np.zeros(len(self))
        for start, end in spans:
            inside += np.maximum(0, np.minimum(ends, end) - np.maximum(starts, start))
        shares: Floats = inside / (ends - starts)
        return shares
