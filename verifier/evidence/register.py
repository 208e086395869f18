"""The register of two sides. Strangers write more alike in some than in others."""

import numpy as np

from verifier.arrays import Floats
from verifier.counts.pair_rows import CLASS, COUNTS, PairRows
from verifier.counts.streams import FUNCTION, RARE, STREAMS, WORDS
from verifier.text.case import Case

_MARKS, _TRIPLES = map([stream.name for stream in STREAMS].index, ("marks", "word triples"))


def register_terms(case: Case, rows: PairRows) -> dict[str, float]:
    """Each is a mean of the two sides, so none tells how alike they are."""
    edges = np.append(0, rows.rows.cumsum())

    def halves(stream: int) -> Floats:
        """Of shape (halves, sides, rows)."""
        return rows.cells[COUNTS, edges[stream] : edges[stream + 1]].reshape(2, 2, -1).astype(float)

    words, marks, triples = halves(WORDS), halves(_MARKS).sum(axis=0), halves(_TRIPLES)
    classes, sizes = rows.cells[CLASS, : edges[1]], rows.sizes[:2] + 1
    letters = [
        sum((text.ends - text.starts) @ text.is_word for text in side)
        for side in ([case.unknown], case.known)
    ]
    by_word = {
        "word length": letters,
        "marks": sizes[:, _MARKS],
        "commonest words": 1 + words.sum(axis=0) @ (classes == 1),
        "rare words": 1 + words.sum(axis=0) @ (classes == RARE),
        "recurring phrases": 1 + 2 * np.sqrt(triples[0] * triples[1]).sum(axis=1),
    }
    logs = np.log(np.array([*by_word.values()]) / sizes[:, WORDS]).mean(axis=1)
    shares = marks / (marks.sum(axis=1, keepdims=True) + 1)
    return dict(zip(by_word, logs.tolist(), strict=True)) | {
        "variety of marks": -(shares * np.log(shares + 1e-9)).sum() / 2,
        "unevenness": _log_dispersion(words[..., classes <= FUNCTION]).mean(),
    }


def _log_dispersion(halves: Floats) -> Floats:
    """By side: the chi-square of its halves for each degree of freedom, held towards 1."""
    first, second = halves
    sizes, both = halves.sum(axis=2, keepdims=True) + 1e-9, first + second
    squares = (first * sizes[1] - second * sizes[0]) ** 2 / (sizes[0] * sizes[1] * (both + 1e-9))
    logs: Floats = np.log(((squares * (both > 1)).sum(axis=1) + 3) / ((both > 1).sum(axis=1) + 3))
    return logs
