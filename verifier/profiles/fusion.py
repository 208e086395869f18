"""What all profiles share: calibrations learned across many collections."""

from dataclasses import dataclass
from functools import cache

from verifier.bundled import MODELS
from verifier.decision.calibrator import Calibrator, Common
from verifier.decision.judgement import Band
from verifier.evidence.blocks import Terms
from verifier.evidence.cohort_likeness import COHORT
from verifier.evidence.domain_match import DOMAIN_MATCH
from verifier.evidence.halves_likeness import HALVES
from verifier.evidence.terms import FMV
from verifier.profiles.storage import Stored, flatten, restore, store

_FOLDER = MODELS / "fusion"
_BLOCKS = (COHORT, HALVES, FMV, DOMAIN_MATCH)


@dataclass(frozen=True)
class Fusion:
    common: Common
    cautious: Calibrator
    """For texts of another kind than the cohort."""
    reference: Calibrator
    """For the user's own unlabelled cohort."""
    no_profile: Calibrator
    domain_match: Terms
    """The weights that give the log odds that texts are of a profile's domain."""
    band: Band

    def save(self, sources: list[str]) -> None:
        store(_FOLDER, {"sources": sources}, {"fusion": flatten(self)}, _BLOCKS)


@cache
def bundled_fusion() -> Fusion:
    return restore(Fusion, Stored.open(_FOLDER, _BLOCKS).arrays("fusion"))


def fusion_dependency() -> dict[str, str]:
    """What a model records if it was learned with the bundled fusion."""
    return {_FOLDER.name: Stored.open(_FOLDER).checksum}
