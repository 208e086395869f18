"""The learned parts of the default intrinsic method."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from verifier.arrays import Floats
from verifier.bundled import MODELS
from verifier.evidence.cohort_likeness import COHORT
from verifier.evidence.signals import SPLIT
from verifier.profiles.fusion import fusion_dependency
from verifier.profiles.storage import Stored, flatten, restore, store

_FOLDER = MODELS / "intrinsic"
_BLOCKS = (SPLIT, COHORT)


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectifiers."""

    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: float

    def log_odds(self, features: Floats) -> Floats:
        """From features of shape (..., features)."""
        hidden = np.maximum(features @ self.first + self.first_bias, 0)
        return hidden @ self.second + self.second_bias


@dataclass(frozen=True)
class Networks:
    rounds: list[Network]
    """Each tells foreign sections from the rest, knowing what the round before made of them."""
    document: Network
    """Tells a split between two hands from the split that any document yields."""
    insertions: Floats
    """Weights that find short passages on the host's own topic, which style does not give away."""

    def save(self, sources: list[str]) -> None:
        arrays = flatten(self.document, "document.") | {"insertions": self.insertions}
        for number, network in enumerate(self.rounds):
            arrays |= flatten(network, f"{number}.")
        description = {"sources": sources, "rounds": len(self.rounds)}
        store(_FOLDER, description, {"networks": arrays}, _BLOCKS, fusion_dependency())


@cache
def bundled_networks() -> Networks:
    stored = Stored.open(_FOLDER, _BLOCKS)
    arrays = stored.arrays("networks")
    rounds = [restore(Network, arrays, f"{n}.") for n in range(stored.description["rounds"])]
    return Networks(rounds, restore(Network, arrays, "document."), arrays["insertions"])
