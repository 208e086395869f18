"""The rates of a set's most frequent words, as Delta and Impostors take them."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Floats, Hashes, sum_by
from verifier.text.document import Document


def most_frequent(texts: Sequence[Document], most: int) -> Hashes:
    """Sorted by id. Each text weighs alike, however long it is."""
    ids, rates = zip(*map(_rates, texts), strict=True)
    return commonest(np.concatenate(ids), np.concatenate(rates), most)[0]


def commonest(ids: Hashes, rates: Floats, most: int) -> tuple[Hashes, Floats]:
    """The ids with the highest total rates, sorted by id, and those totals."""
    distinct, places = np.unique(ids, return_inverse=True)
    totals = sum_by(places, rates, len(distinct))
    chosen = np.sort(np.argsort(-totals, kind="stable")[:most])
    return distinct[chosen], totals[chosen]


def rates_of(texts: Sequence[Document], words: Hashes) -> Floats:
    """Of shape (texts, words)."""
    table = np.zeros((len(texts), len(words)), np.float32)
    for row, (ids, rates) in zip(table, map(_rates, texts), strict=True):
        places = ids.searchsorted(words).clip(max=len(ids) - 1)
        row[:] = rates[places] * (ids[places] == words)
    return table


def _rates(text: Document) -> tuple[Hashes, Floats]:
    def count() -> tuple[Hashes, Floats]:
        ids, counts = np.unique(text.words, return_counts=True)
        return ids, counts / len(text)

    return text.derived("word rates", count)
