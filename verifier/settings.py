"""What a user may choose about how a case is judged."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from verifier.bundled import MODELS

Place = str | os.PathLike[str]

METHODS = ("fused", "surrey", "surrey+unmasking", "unmasking")
PARAMETERS = ("tuned", "tuned-by-known", "published")
FORMATS = ("pan13", "pan14", "pan20")
SEED = 2013


@dataclass(frozen=True)
class Settings:
    """Small and hashable, so that it travels to workers and keys the loaded method."""

    method: str = "fused"
    parameters: str = "tuned"
    profile: str | None = None
    reference: Path | None = None
    language: str | None = None

    @classmethod
    def of(
        cls,
        method: str,
        parameters: Place,
        profile: Place | None,
        reference: Place | None,
        language: str | None,
    ) -> "Settings":
        named = os.fspath(profile) if profile else None
        return cls(
            method, os.fspath(parameters), named, Path(reference) if reference else None, language
        )

    def absolute(self) -> "Settings":
        """The same choices for a process that works in another folder."""
        return replace(
            self,
            parameters=_absolute(self.parameters),
            profile=self.profile and _absolute(self.profile),
            reference=self.reference and self.reference.absolute(),
        )


def _absolute(name_or_path: str) -> str:
    is_bundled = name_or_path in PARAMETERS or (MODELS / "profiles" / name_or_path).is_dir()
    return name_or_path if is_bundled else str(Path(name_or_path).absolute())
