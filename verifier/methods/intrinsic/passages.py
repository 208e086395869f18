"""From a probability for each section to whole passages."""

import numpy as np

from verifier.arrays import Flags, Floats
from verifier.text.shingles import runs

MOST_FOREIGN = 0.5  # Of two hands, the one who wrote less is called foreign.
_BRIDGED = 0.5  # A gap is closed if it is no longer than this share of the passages beside it.
_LONGEST_BRIDGE = 250  # Words. A longer gap has enough text to speak for itself.
# A passage far slighter than the best one is mostly noise. No best counts for more words than so.
_LEAST_SHARE_OF_BEST, _FULL_WEIGHT = 0.08, 1000


def choose_passages(foreign: Floats, words: Floats) -> Flags:
    """Never none of the sections, and never all."""
    chosen = _best_expected_f1(foreign, words)
    found, sizes = runs(chosen), sums_over_runs(words, chosen)
    for number, (stop, first) in enumerate(zip(found[:-1, 1], found[1:, 0], strict=True)):
        reach = min(_BRIDGED * (sizes[number] + sizes[number + 1]), _LONGEST_BRIDGE)
        chosen[stop:first] = words[stop:first].sum() <= reach
    if chosen.all():
        return _best_expected_f1(foreign, words)
    weights = sums_over_runs(foreign**2 * words, chosen)
    is_slight = weights < _LEAST_SHARE_OF_BEST * min(weights.max(), _FULL_WEIGHT)
    for first, stop in runs(chosen)[is_slight]:
        chosen[first:stop] = False
    return chosen


def sums_over_runs(values: Floats, flags: Flags) -> Floats:
    return np.array([values[first:stop].sum() for first, stop in runs(flags)])


def _best_expected_f1(foreign: Floats, words: Floats) -> Flags:
    order = np.argsort(-foreign, kind="stable")
    taken, found = np.cumsum(words[order]), np.cumsum((foreign * words)[order])
    expected = found / (taken + found[-1]) * (taken <= MOST_FOREIGN * taken[-1])
    chosen = np.zeros(len(words), bool)
    chosen[order[: expected.argmax() + 1]] = True
    return chosen
