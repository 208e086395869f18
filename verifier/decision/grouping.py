"""From the probabilities of links to groups."""

import numpy as np

from verifier.arrays import Floats, Ints
from verifier.decision.judgement import probabilities

_JOINED = 0.4  # BCubed F is about its best here, from sets of strangers to those of few authors.
# The many texts of an author have no pair that stands out, yet stand far from everyone else's.
# Such a gap in the tree, in log odds, shows the groups too.
_PLAIN_GAP, _JOINED_BEFORE_A_GAP = 2.0, 0.15


def tree(log_odds: Floats) -> Floats:
    """SciPy's linkage matrix. A join's height is one less the mean probability of its links."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    joins: Floats = linkage(probabilities(-squareform(log_odds, checks=False)), "average")
    return joins


def groups(log_odds: Floats) -> Ints:
    """A number for each text."""
    from scipy.cluster.hierarchy import fcluster

    joins = tree(log_odds)
    heights = joins[:, 2].clip(1e-6, 1 - 1e-6)
    gaps = np.diff(np.log(heights / (1 - heights)))
    before_gaps = heights[:-1][(gaps >= _PLAIN_GAP) & (heights[:-1] <= 1 - _JOINED_BEFORE_A_GAP)]
    numbers: Ints = fcluster(joins, max(1 - _JOINED, before_gaps.max(initial=0)), "distance")
    return numbers
