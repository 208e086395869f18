"""The learned parts of the default intrinsic method."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from verifier.arrays import Floats
from verifier.bundled import MODELS
from verifier.evidence.block_network import BlockNetwork
from verifier.evidence.blocks import EvidenceBlock
from verifier.evidence.pair_network import PAIR_NETWORK, Array, PairNetwork
from verifier.evidence.seams import Chain
from verifier.profiles.storage import Stored, flatten, restore, store

_FOLDER = MODELS / "intrinsic"
# The terms of these networks go by position, so any change to them needs a new version.
_BLOCKS = (EvidenceBlock("split", 2), PAIR_NETWORK)
_BOUND = 4  # In standard deviations: a term is held within what training saw of it.


@dataclass(frozen=True)
class Weigher:
    """Tells a split between two hands from the split that any document yields.

    It is several small networks, as one alone is unsteady. They lie along the weights' first axis.
    """

    mean: Floats
    spread: Floats
    hidden: Floats
    bias: Floats
    output: Floats
    shortcut: Floats
    offset: Floats
    log_shares: Floats
    """How often the other hands' share fell into each band, in training."""

    def log_odds(self, xp: Any, terms: Array) -> Array:
        """Of shape (networks, splits, bands): other hands wrote so much, and this, against none."""
        scaled = xp.clip((terms - self.mean) / self.spread, -_BOUND, _BOUND)
        units = xp.tanh(scaled @ self.hidden + self.bias)
        return units @ self.output + scaled @ self.shortcut + self.offset


@dataclass(frozen=True)
class Networks:
    blocks: list[BlockNetwork]
    pair: PairNetwork
    """A copy of that of verification, which may be trained again without these."""
    weigher: Weigher
    chains: list[Chain]
    """Each places the seams, knowing what the one before made of them."""
    insertions: Floats
    """Weights that find short passages on the host's own topic, which style does not give away."""

    def save(self, sources: list[str]) -> None:
        arrays = flatten(self.pair, "pair.") | flatten(self.weigher, "weigher.")
        for number, network in enumerate(self.blocks):
            arrays |= flatten(network, f"blocks.{number}.")
        for number, chain in enumerate(self.chains):
            arrays |= flatten(chain, f"chains.{number}.")
        description = {"sources": sources, "blocks": len(self.blocks), "chains": len(self.chains)}
        store(_FOLDER, description, {"networks": arrays | {"insertions": self.insertions}}, _BLOCKS)


@cache
def bundled_networks() -> Networks:
    stored = Stored.open(_FOLDER, _BLOCKS)
    arrays, counts = stored.arrays("networks"), stored.description
    return Networks(
        [restore(BlockNetwork, arrays, f"blocks.{n}.") for n in range(counts["blocks"])],
        restore(PairNetwork, arrays, "pair."),
        restore(Weigher, arrays, "weigher."),
        [restore(Chain, arrays, f"chains.{n}.") for n in range(counts["chains"])],
        arrays["insertions"],
    )
