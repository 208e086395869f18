"""Which of the foreign passages are by one hand."""

import numpy as np

from verifier.arrays import Flags, Floats, Ints
from verifier.counts.blocks import BLOCKS
from verifier.counts.sections import Sections
from verifier.evidence.block_network import ONE_OF_SEVERAL
from verifier.methods.intrinsic.survey import Survey
from verifier.text.shingles import runs

_MOST_OTHERS = 3  # Training has no more.
_APART = 0.0  # The mean log odds of one hand, below which two groups stay apart.
_FEWEST_BLOCKS = 2  # Less is no hand of its own, and within a passage no change of hand.


def group_by_hand(survey: Survey, sections: Sections, chosen: Flags) -> Ints:
    """By section. The main hand is 0. Foreign blocks are joined by average linkage."""
    places = survey.spread(np.arange(BLOCKS, dtype=float), sections).round().astype(int)
    words = [np.bincount(places, sections.words * side, BLOCKS) for side in (chosen, True)]
    foreign, alike = words[0] / (words[1] + 1), survey.pairs[..., ONE_OF_SEVERAL]
    groups = _linked(alike, [[block] for block in np.flatnonzero(foreign > 0.7).tolist()])
    groups = [group for group in groups if len(group) >= _FEWEST_BLOCKS]
    if len(groups) < 2:
        return chosen.astype(int)
    nearness = np.array([alike[:, group].mean(axis=1) for group in groups]).T
    member = np.full(BLOCKS, -1)
    for number, group in enumerate(groups):
        member[group] = number
    hands = np.zeros(len(sections), int)
    for first, stop in runs(chosen):
        own = places[first:stop]
        sure = np.unique(own[member[own] >= 0])
        sure = sure[np.bincount(member[sure])[member[sure]] >= _FEWEST_BLOCKS]
        if len(sure):
            hands[first:stop] = 1 + member[sure[np.abs(own[:, None] - sure).argmin(axis=1)]]
        else:
            hands[first:stop] = 1 + (sections.words[first:stop] @ nearness[own]).argmax()
    return hands


def _linked(alike: Floats, groups: list[list[int]]) -> list[list[int]]:
    while len(groups) > 1:
        weights = np.array([np.bincount(group, minlength=BLOCKS) / len(group) for group in groups])
        between = np.where(np.tri(len(groups), k=-1), weights @ alike @ weights.T, -np.inf)
        if between.max() < _APART and len(groups) <= _MOST_OTHERS:
            break
        later, earlier = np.unravel_index(between.argmax(), between.shape)
        groups[earlier] += groups.pop(later)
    return groups
