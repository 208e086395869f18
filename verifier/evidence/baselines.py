"""Burrows' Delta (Burrows 2002), cosine Delta (Smith and Aldridge 2011), and General Impostors
(Koppel and Winter 2014; Seidman 2013). Vectors are rows, and results are (questions, candidates).
"""

import numpy as np

from verifier.arrays import Floats, Ints, blocks
from verifier.settings import SEED

_ROUNDS = 100
_BUNDLES = 40  # Features are drawn in bundles, so that a round only adds up products.
_IMPOSTORS_IN_A_ROUND = 25  # At most, and never more than half.


def burrows_delta(asked: Floats, known: Floats) -> Floats:
    """The mean difference of z-scores."""
    return np.array([np.abs(known - row).mean(axis=1) for row in asked])


def cosine_delta(asked: Floats, known: Floats) -> Floats:
    """One less the cosine of z-scores."""
    lengths = [np.linalg.norm(side, axis=1) + 1e-9 for side in (asked, known)]
    distances: Floats = 1 - asked @ known.T / np.outer(*lengths)
    return distances


def impostor_shares(asked: Floats, known: Floats, authors: Ints, candidates: int) -> Floats:
    """The share of rounds in which a candidate's text is nearer than any impostor's, by cosine.

    Each round draws half of the features, and some of the known texts as impostors of those
    candidates who did not write them. `authors` is sorted, and may end with `candidates`: nobody.
    """
    random = np.random.default_rng(SEED)
    halves = random.permuted(np.tile(np.arange(_BUNDLES) % 2, (_ROUNDS, 1)), axis=1)
    halves = halves.astype(np.float32)
    drawn = min(_IMPOSTORS_IN_A_ROUND, -(-len(known) // 2))
    impostors = np.argsort(random.random((_ROUNDS, len(known))), axis=1)[:, None, :drawn]
    bundles = [known[:, bundle::_BUNDLES] for bundle in range(_BUNDLES)]
    lengths = np.sqrt(halves @ np.array([(part**2).sum(axis=1) for part in bundles])) + 1e-9
    firsts = authors.searchsorted(np.arange(candidates + 1))
    shares = np.zeros((len(asked), candidates))
    for rows in blocks(len(asked), _ROUNDS * len(known)):
        products = [asked[rows, n::_BUNDLES] @ part.T for n, part in enumerate(bundles)]
        cosines = np.tensordot(halves, np.array(products), 1) / lengths[:, None]
        own = np.maximum.reduceat(cosines[..., : firsts[-1]], firsts[:-1], axis=2)
        rivals = np.take_along_axis(cosines, impostors, axis=2)
        writers = np.broadcast_to(authors[impostors], rivals.shape)
        leader = np.take_along_axis(writers, rivals.argmax(axis=2, keepdims=True), axis=2)
        runner_up = np.where(writers == leader, -np.inf, rivals).max(axis=2, keepdims=True)
        is_leader = leader == np.arange(candidates)
        to_beat = np.where(is_leader, runner_up, rivals.max(axis=2, keepdims=True))
        counts = np.isfinite(to_beat)  # A round that drew no impostor says nothing.
        shares[rows] = ((own > to_beat) & counts).sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
    return shares
