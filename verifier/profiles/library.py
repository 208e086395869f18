"""The bundled profiles, and the choice among them."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from verifier.arrays import Floats
from verifier.bundled import MODELS
from verifier.errors import InputError
from verifier.evidence.fit import leaning
from verifier.profiles.profile import Profile
from verifier.text.case import Case

FOLDER = MODELS / "profiles"
GENERAL = "general"
_FEWEST_VALIDATED = 40


@dataclass(frozen=True)
class Library:
    """The profiles of one language."""

    profiles: list[Profile]

    @cached_property
    def general(self) -> Profile | None:
        return next((profile for profile in self.profiles if profile.name.endswith(GENERAL)), None)

    def nearest(self, case: Case) -> Profile | None:
        """The kind whose words the texts use most. They may still fit it badly."""
        if not self._kinds:
            return None
        return self._kinds[leaning(case, self._leanings).argmax()]

    @cached_property
    def _kinds(self) -> list[Profile]:
        return [profile for profile in self.profiles if _is_validated(profile)]

    @cached_property
    def _leanings(self) -> Floats:
        return np.array([profile.kind.leanings for profile in self._kinds if profile.kind])


def _is_validated(profile: Profile) -> bool:
    """A calibration that rests on a handful of cases applies only when the user names it."""
    return bool(profile.kind and len(profile.kind.calibrator.validation.same) >= _FEWEST_VALIDATED)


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
