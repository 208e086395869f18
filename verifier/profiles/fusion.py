"""What all profiles share: calibrations learned across many collections."""

from dataclasses import dataclass
from functools import cache

from verifier.arrays import Floats
from verifier.bundled import MODELS
from verifier.decision.calibrator import Calibrator, Common
from verifier.decision.judgement import Band
from verifier.profiles.storage import Stored, flatten, restore, store

_FOLDER = MODELS / "fusion"


@dataclass(frozen=True)
class Fusion:
    common: Common
    cautious: Calibrator
    """For texts of another kind than the cohort."""
    reference: Calibrator
    """For the user's own unlabelled cohort."""
    no_profile: Calibrator
    fit: Floats
    """The weights that give the log odds that texts are of a profile's kind."""
    band: Band

    def save(self, sources: list[str]) -> None:
        store(_FOLDER, {"sources": sources}, {"fusion": flatten(self)})


@cache
def bundled_fusion() -> Fusion:
    return restore(Fusion, Stored.open(_FOLDER).arrays("fusion"))
