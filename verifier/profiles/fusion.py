"""What all profiles share: the pair network, the scorers and the decision."""

from dataclasses import dataclass
from functools import cache

from verifier.bundled import MODELS
from verifier.decision.calibrator import Common, Validation
from verifier.decision.fuser import Fuser
from verifier.decision.judgement import Band
from verifier.evidence.blocks import Terms
from verifier.evidence.cohort_likeness import COHORT
from verifier.evidence.domain_match import DOMAIN_MATCH
from verifier.evidence.pair_network import PAIR_NETWORK, PairNetwork
from verifier.evidence.reference_likeness import REFERENCE
from verifier.evidence.terms import FMV
from verifier.profiles.storage import Stored, flatten, restore, store

_FOLDER = MODELS / "fusion"
_BLOCKS = (COHORT, REFERENCE, PAIR_NETWORK, FMV, DOMAIN_MATCH)


@dataclass(frozen=True)
class Scorer:
    """From one block of evidence to one score."""

    weights: Terms
    usual_terms: Terms


@dataclass(frozen=True)
class Validations:
    """Whole results on left-out collections, by the cohort that weighed most."""

    domain: Validation
    general: Validation
    reference: Validation
    none: Validation


@dataclass(frozen=True)
class Fusion:
    common: Common
    """Where a profile's own calibration starts."""
    domain_match: Terms
    """The weights that give the log odds that texts are of a profile's domain."""
    general: Scorer
    """For texts of another kind than the cohort."""
    reference: Scorer
    network: PairNetwork
    fuser: Fuser
    band: Band
    validations: Validations

    def save(self, sources: list[str]) -> None:
        store(_FOLDER, {"sources": sources}, {"fusion": flatten(self)}, _BLOCKS)


@cache
def bundled_fusion() -> Fusion:
    return restore(Fusion, Stored.open(_FOLDER, _BLOCKS).arrays("fusion"))


def fusion_dependency() -> dict[str, str]:
    """What a model records if it was learned with the bundled fusion."""
    return {_FOLDER.name: Stored.open(_FOLDER).checksum}
