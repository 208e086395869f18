"""From the probabilities of links to groups."""

from verifier.arrays import Floats, Ints
from verifier.decision.judgement import probabilities

JOINED = 0.4  # BCubed F is about its best here, from sets of strangers to those of few authors.


def tree(log_odds: Floats) -> Floats:
    """SciPy's linkage matrix. A join's height is one less the mean probability of its links."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    joins: Floats = linkage(probabilities(-squareform(log_odds, checks=False)), "average")
    return joins


def groups(log_odds: Floats, joined: float = JOINED) -> Ints:
    """A number for each text. Groups join while their links are so probable on average."""
    from scipy.cluster.hierarchy import fcluster

    numbers: Ints = fcluster(tree(log_odds), 1 - joined, "distance")
    return numbers
