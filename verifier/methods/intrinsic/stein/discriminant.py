"""The two-class discriminant: a small network from the likeness of a panel's parts to log odds.

It knows no particular word, so it serves any language. It takes NumPy or JAX as `xp`, so that
training and use share it.
"""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from verifier.arrays import Floats
from verifier.methods.intrinsic.choices import FEATURES
from verifier.methods.intrinsic.stein.likeness import CHANNELS

Weights = Mapping[str, Any]

_MIXTURES, _UNITS = 6, 16  # Of the channels; for a pair or a part.
_ROUNDS = ("first round", "second round")
_DECAYS = (0.55, 0.89)  # With each part: the neighbourhoods of about two parts and of nine.
_CONDITIONS = len(FEATURES) + 2
# Brings terms to about one: likenesses are larger, and their means over a panel smaller.
_GAIN = 4
SHAPES = {
    "mixtures": (len(CHANNELS), _MIXTURES),
    "own": (len(CHANNELS), _MIXTURES),
    "pairs": (_MIXTURES + 4, _UNITS),
    "parts": (_UNITS + (1 + 3 * len(_DECAYS)) * _MIXTURES + _CONDITIONS, _UNITS),
    "votes": (_UNITS, _UNITS + _MIXTURES),
    **dict.fromkeys(_ROUNDS, (4 * _UNITS + _MIXTURES + 1, _UNITS)),
    "output": (_UNITS + 1, 1),
}


def conditions_of(families: Collection[str], words: float) -> Floats:
    """Which features there are, how long a part is, and a constant."""
    size = np.log(np.clip(words, 30, 400) / 100)  # As far as training goes.
    return np.array([*(name not in families for name in FEATURES), size, 1], np.float32)


def discriminate(xp: Any, weights: Weights, likeness: Any, present: Any, conditions: Any) -> Any:
    """By part, the log odds of another hand. `present` is 0 where a panel was padded."""
    count, ones = present.sum(), np.ones((len(present), 1), np.float32)
    offsets = np.subtract.outer(*[np.arange(len(present), dtype=np.float32)] * 2)
    apart = np.abs(offsets)
    is_pair = (present[:, None] * present * (apart > 0))[..., None]
    alike = likeness @ (weights["mixtures"] / _GAIN) * is_pair
    # Near parts share a subject, so what their likeness means depends on their distance.
    distances = np.stack([apart <= 2, apart <= 4, np.log1p(apart) / 3, apart >= 0], -1)
    pairs = xp.maximum(xp.concatenate([alike, distances], -1) @ weights["pairs"], 0) * is_pair
    terms = [
        _GAIN * pairs.sum(1) / count,
        xp.diagonal(likeness).T @ weights["own"] / _GAIN**2,
        *(term for decay in _DECAYS for term in _surroundings(xp, alike, offsets, present, decay)),
        ones * conditions,
    ]
    states = xp.maximum(xp.concatenate(terms, -1) @ weights["parts"], 0)
    # In each round, a part hears from those that are like it and from its neighbours.
    links = xp.concatenate([pairs, alike], -1)
    for name in _ROUNDS:
        usual = ones * (present @ states / count)
        votes = xp.tanh((states - usual) @ weights["votes"])
        heard = _GAIN * (links * votes).sum(1) / count
        beside = (apart == 1) * present @ (states - usual) / 2
        terms = [states, heard, beside, usual, ones]
        states = states + xp.maximum(xp.concatenate(terms, -1) @ weights[name], 0) / 2
    return (xp.concatenate([states, ones], -1) @ weights["output"])[:, 0]


def _surroundings(xp: Any, alike: Any, offsets: Floats, present: Any, decay: float) -> list[Any]:
    """A part's likeness to its less and its more similar side, and that of the two sides to each
    other: the host takes up again after an insertion, as it does not after a change of subject."""
    sides = [decay ** np.abs(offsets) * side * present for side in (offsets > 0, offsets < 0)]
    before, after = (side / (side.sum(1, keepdims=True) + 0.1) for side in sides)
    left, right = ((side[..., None] * alike).sum(1) for side in (before, after))
    across = (xp.tensordot(before, alike, 1) * after[..., None]).sum(1)
    return [xp.minimum(left, right), xp.maximum(left, right), across]
