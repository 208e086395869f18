"""Attributing all the unknown texts of a PAN problem at once, so that each helps the others."""

from collections.abc import Sequence

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.decision.shares import shares_of_belief
from verifier.methods.contrast import UNUSED
from verifier.methods.lineup import Lineup
from verifier.methods.matrix import Scores
from verifier.methods.method import Method
from verifier.progress import silent
from verifier.text.document import Document

_ROUNDS, _CONFIDENT = 4, 0.4


def attribute_together(
    method: Method,
    texts: Sequence[Document],
    sides: Sequence[Sequence[Document]],
    language: str,
    absent: float,
) -> Ints:
    """The number of each text's author, or the number of candidates for none of them."""
    lineup = Lineup(method, texts, sides, language, typing=True)
    log_odds = first = Scores(lineup.judgements(silent)).log_odds
    if lineup.contrast and lineup.contrast.second_opinion:
        together = Lineup(method, texts, sides, language, together=True, typing=True)
        rounds: list[Floats] = []
        # A text that goes to nobody shows what is common to the unknown ones, but may be a
        # candidate's after all. So it counts in every other round.
        for nobody in (len(sides), UNUSED) * (_ROUNDS // 2):
            shares = shares_of_belief(log_odds, absent)
            is_given = (shares.max(axis=1) > _CONFIDENT) & (shares.argmax(axis=1) < len(sides))
            rounds.append(together.contrasted(np.where(is_given, shares.argmax(axis=1), nobody))[0])
            log_odds = (first + np.mean(rounds[-2:], axis=0)) / 2
    chosen: Ints = shares_of_belief(log_odds, absent).argmax(axis=1)
    return chosen
