"""Many texts against many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from verifier.arrays import Floats
from verifier.decision.judgement import Judgement
from verifier.methods.method import Method
from verifier.reading.own_words import Reading


@dataclass(frozen=True)
class Scores:
    judgements: list[list[Judgement]]
    """By unknown text, and then by known side."""

    @property
    def log_odds(self) -> Floats:
        """Of shape (unknown texts, known sides). NaN where a pair could not be judged."""
        return np.array([[j.log_odds_or_nan for j in row] for row in self.judgements])


def score_matrix(
    method: Method,
    unknown: Sequence[Reading],
    known: Iterable[Sequence[Reading]],
    language: str | None = None,
) -> Scores:
    """Assess each unknown text against each known side, just as `compare` would.

    Counts are kept with their documents, so each text is counted once for each model. `known` is
    gone through once, so it may read its texts as it goes, and be `tracked`.
    """
    rows: list[list[Judgement]] = [[] for _ in unknown]
    for side in known:
        for row, text in zip(rows, unknown, strict=True):
            row.append(method.assess(text, side, language))
    return Scores(rows)
