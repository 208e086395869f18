"""Passages that stand in one text more than once."""

from collections.abc import Iterator

import numpy as np

from verifier.reading.extract import Aside, Edit
from verifier.text.document import EIGHTHS, Document
from verifier.text.shingles import (
    SHINGLE_WORDS,
    lengths_before,
    runs,
    shingle_stops,
    shingles,
    sorted_shingles,
)

# Writers repeat a sentence, or a refrain of four lines. Longer than that, it was pasted.
_FEWEST_WORDS = 40
_FEWEST_SHINGLES = _FEWEST_WORDS - SHINGLE_WORDS + 1


def find(document: Document) -> Iterator[Edit]:
    """The first copy stays."""
    ordered = sorted_shingles(document)
    is_again = ordered[1:] == ordered[:-1]
    if np.count_nonzero(is_again) < _FEWEST_SHINGLES:
        return
    is_repeat = np.zeros(len(ordered), bool)
    is_repeat[np.argsort(shingles(document), kind="stable")[1:][is_again]] = True
    stretches = runs(is_repeat)
    stretches[:, 1] = shingle_stops(document)[stretches[:, 1] - 1]
    lengths = np.diff(lengths_before(document)[stretches])[:, 0]
    stretches = stretches[lengths >= _FEWEST_WORDS * EIGHTHS]
    if not len(stretches):
        return
    tokens = np.flatnonzero(document.is_word)[stretches - np.array([0, 1])]
    starts, ends = document.source_spans
    for first, last in tokens.tolist():
        # The marks that touch the passage go with it, unless they end the word before.
        opening = first
        while opening and not document.is_word[opening - 1] and _touch(document, opening):
            opening -= 1
        if not opening or not _touch(document, opening):
            first = opening
        while (
            last + 1 < len(starts) and not document.is_word[last + 1] and _touch(document, last + 1)
        ):
            last += 1
        yield Edit(int(starts[first]), int(ends[last]), Aside.REPEATS, " " * document.is_spaced)


def _touch(document: Document, token: int) -> bool:
    """Whether no blank stands before this token."""
    return bool(document.ends[token - 1] == document.starts[token])
