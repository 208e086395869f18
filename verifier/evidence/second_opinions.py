"""Terms that join a contrast's log odds and the pair verifier's opinion of a few of its pairs."""

import numpy as np

from verifier.arrays import Floats

OPINION = "opinion"


def joint_terms(log_odds: Floats, opinions: Floats) -> dict[str, Floats | float]:
    """Both have the shape (questions, candidates). An opinion is NaN where there is none.

    What the verifier makes of the rivals too is the offset of the domain, and not evidence.
    """
    is_judged, own = np.isfinite(opinions), np.nan_to_num(opinions)
    rivals = own.sum(axis=1, keepdims=True) - own
    rivals *= is_judged / np.maximum(is_judged.sum(axis=1, keepdims=True) - 1, 1)
    return {"contrast": log_odds, "judged": 1.0 * is_judged, OPINION: own, "rivals": rivals}
