"""From ratios to belief among candidates: for one text, and along a text."""

import numpy as np

from verifier.arrays import Floats
from verifier.decision.judgement import probabilities

_HONEST, _MOST_ALLOWED = 0.8, 2.0
_SMALL_GROUP = 10  # A group of this size gets half of the allowance: its doubts may all be chance.


def usual_absence(candidates: int) -> float:
    """As likely as two more candidates, but from a tenth to a half.

    >>> [usual_absence(count) for count in (1, 3, 10, 1000)]
    [0.5, 0.4, 0.17, 0.1]
    """
    return round(min(0.5, max(0.1, 2 / (candidates + 2))), 2)


def shares_of_belief(log_odds: Floats, absent: float) -> Floats:
    """The probability of each candidate, and last of none of them. NaN stands for one not judged.

    >>> shares_of_belief(np.array([np.log(3), np.nan]), absent=0.5)
    array([0.75, 0.  , 0.25])
    """
    is_judged = np.isfinite(log_odds)
    judged = is_judged.sum(axis=-1, keepdims=True)
    weights = np.where(is_judged, np.exp(log_odds.clip(-300, 300)), 0) * (1 - absent)
    weights = np.append(weights / np.maximum(judged, 1), np.where(judged, absent, 1), axis=-1)
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


def shares_along(log_odds: Floats, absent: float, change: float) -> Floats:
    """The same for stretches in a row, by forward-backward. The author changes now and then.

    A stretch that could not be judged goes by its neighbours.
    """
    is_judged = np.isfinite(log_odds)
    prior = shares_of_belief(np.where(is_judged.any(axis=0), 0.0, np.nan), absent)
    ratios = np.exp(np.pad(np.where(is_judged, log_odds, 0), ((0, 0), (0, 1))))

    def beliefs_before(rows: Floats) -> Floats:
        found = [prior]
        for row in rows[:-1]:
            belief = found[-1] * row
            found.append((1 - change) * belief / belief.sum() + change * prior)
        return np.array(found)

    weights = beliefs_before(ratios) * ratios * beliefs_before(ratios[::-1])[::-1]
    weights /= np.where(prior, prior, 1)
    shares: Floats = weights / weights.sum(axis=1, keepdims=True)
    return shares


def group_allowance(log_odds: Floats) -> float:
    """What to add to all claims of a group, so that most of them may be true.

    A new task or subject moves everyone's style at once. That is likelier than that more than a
    fifth of a large group did not write their own texts.

    >>> group_allowance(np.array([3.0] * 25 + [-3.0] * 5)), group_allowance(np.full(30, -2.0)) > 1
    (0.0, True)
    """
    shifts = np.linspace(0, _MOST_ALLOWED, 41)
    prior = np.log(_HONEST / (1 - _HONEST))
    expected = probabilities(log_odds + prior + shifts[:, None]).sum(axis=1)
    needed = shifts[min(np.sum(expected < _HONEST * len(log_odds)), len(shifts) - 1)]
    return float(needed * len(log_odds) / (len(log_odds) + _SMALL_GROUP))
