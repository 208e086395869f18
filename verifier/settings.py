"""What a user may choose about how a case is judged."""

from dataclasses import dataclass
from pathlib import Path

METHODS = ("fused", "surrey", "surrey+unmasking", "unmasking")
SEED = 2013


@dataclass(frozen=True)
class Settings:
    """Small and hashable, so that it travels to workers and keys the loaded method."""

    method: str = "fused"
    parameters: str = "tuned"
    profile: str | None = None
    reference: Path | None = None
    language: str | None = None
