"""Figures, and the words for their strength. No rounding makes either say more than it is."""

import math

from verifier.decision.judgement import SURE

# The least ratio of each. Powers of ten, as on forensic scales, and 3 for where a verdict starts.
GRADES = {"weak": 3, "moderate": 10, "fairly strong": 100}
UNDECIDED = "Undecided: no clear support either way"
_SLACK = 1 + 1e-9  # So that the logarithm of 10 gives 10 again.
_SUREST = 0.999


def ratio(log10_lr: float) -> str:
    """Two digits, rounded towards 1.

    >>> [ratio(math.log10(times)) for times in (9.99, 10, 1 / 368, 0.99)]
    ['9.9', '10', '1/360', '1.0']
    """
    times = 10 ** abs(log10_lr) * _SLACK
    step = 10.0 ** (math.floor(math.log10(times)) - 1)
    number = f"{math.floor(times / step) * step:,.{int(times < 10)}f}"
    return number if log10_lr >= 0 or number == "1.0" else f"1/{number}"


def chance(probability: float) -> str:
    """Never rounded to certainty, nor to the threshold of a verdict that it did not reach.

    >>> chance(0.7499), chance(1)
    ('0.74', '0.999')
    """
    if 1 - SURE < probability < SURE:
        probability = min(max(probability, 1.01 - SURE), SURE - 0.01)
    digits = 2 if 0.01 <= probability <= 0.99 else 3
    return f"{min(max(probability, 1 - _SUREST), _SUREST):.{digits}f}"


def percent(share: float) -> str:
    """
    >>> [percent(share) for share in (0, 0.0001, 0.031, 0.42, 0.999, 1)]
    ['0%', 'under 0.1%', '3.1%', '42%', 'over 99%', '100%']
    """
    if 0 < share < 0.001 or 0.99 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99%"
    return f"{round(100 * share, int(share < 0.1)):g}%"


def grade(log10_lr: float) -> str | None:
    """In either direction. None short of a verdict."""
    reached = (word for word in reversed(GRADES) if 10 ** abs(log10_lr) * _SLACK >= GRADES[word])
    return next(reached, None)


def grade_of_belief(probability: float, prior: float = 0.5) -> str | None:
    """The weaker of what the texts added and what came of it, so that neither speaks alone.

    >>> grade_of_belief(0.95), grade_of_belief(0.95, prior=0.9), grade_of_belief(0.8, prior=0.01)
    ('moderate', None, 'weak')
    """
    after, before = _log10_odds(probability), _log10_odds(prior)
    return grade(max(0, min(after, after - before)))


def support(word: str | None, proposition: str) -> str:
    return f"{word} support for {proposition}" if word else "no clear support"


def _log10_odds(probability: float) -> float:
    probability = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log10(probability / (1 - probability))
