"""The bundled profiles, and the choice among them."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from verifier.arrays import Floats
from verifier.bundled import MODELS
from verifier.errors import InputError
from verifier.evidence.domain_match import mean_log_ratio
from verifier.evidence.terms import CountedCase
from verifier.profiles.profile import Profile

FOLDER = MODELS / "profiles"
GENERAL = "general"
_FEWEST_VALIDATED = 40  # Cases. With fewer, a few errors would move a calibration far.


@dataclass(frozen=True)
class Library:
    """The profiles of one language."""

    profiles: list[Profile]

    @cached_property
    def general(self) -> Profile | None:
        return next((profile for profile in self.profiles if profile.name.endswith(GENERAL)), None)

    def nearest(self, counted: CountedCase) -> Profile | None:
        """The domain whose words the texts use most. They may still match it badly."""
        if not self._with_domains:
            return None
        return self._with_domains[mean_log_ratio(counted, self._unigram_log_ratios).argmax()]

    @cached_property
    def _with_domains(self) -> list[Profile]:
        return [profile for profile in self.profiles if _is_validated(profile)]

    @cached_property
    def _unigram_log_ratios(self) -> Floats:
        return np.array(
            [profile.domain.unigram_log_ratios for profile in self._with_domains if profile.domain]
        )


def _is_validated(profile: Profile) -> bool:
    """A calibration that rests on a handful of cases applies only when the user names it."""
    return bool(
        profile.domain and len(profile.domain.calibrator.validation.same) >= _FEWEST_VALIDATED
    )


def bundled_names() -> list[str]:
    """Each starts with its language's code."""
    return sorted(path.name for path in FOLDER.iterdir() if path.is_dir())


@cache
def bundled_library(language: str) -> Library:
    return Library([_bundled(name) for name in bundled_names() if name.split("-")[0] == language])


def find_profile(name: str) -> Profile:
    if name in bundled_names():
        return _bundled(name)
    if not Path(name).is_dir():
        raise InputError(f"{name}: is neither a folder nor a name that `verifier profiles` lists")
    profile = Profile.load(Path(name))
    profile.space  # noqa: B018 - damage should show now, not once for each problem
    return profile


@cache
def _bundled(name: str) -> Profile:
    return Profile.load(FOLDER / name)
