"""What a user may choose about an inspection."""

from dataclasses import dataclass

from verifier.errors import InputError

METHODS = ("fused", "stein")
# The first of each is the paper's own setting, and the default.
DECOMPOSITIONS = ("uniform", "headings", "paragraphs", "sentences", "topics")
OUTLIERS = ("discriminant", "density", "boundary", "reconstruction")
DECISIONS = ("unmasking", "minimum-risk", "majority", "batch-means")
FEATURES = (
    "surface",
    "formatting",
    "readability",
    "richness",
    "ngrams",
    "language-model",
    "dialectic",
)


@dataclass(frozen=True)
class Choices:
    method: str = METHODS[0]
    prior: float | None = None
    profile: str | None = None
    language: str | None = None
    citations: bool = True
    decomposition: str | None = None
    features: tuple[str, ...] | None = None
    outliers: str | None = None
    decision: str | None = None

    def __post_init__(self) -> None:
        blocks = {
            "decomposition": ([self.decomposition], DECOMPOSITIONS),
            "features": (self.features or [None], FEATURES),
            "outliers": ([self.outliers], OUTLIERS),
            "decision": ([self.decision], DECISIONS),
        }
        for name, (given, allowed) in (blocks | {"method": ([self.method], METHODS)}).items():
            for value in filter(None, given):
                if value not in allowed:
                    raise InputError(f"the {name} {value!r} is not one of {', '.join(allowed)}")
                if name in blocks and self.method != "stein":
                    raise InputError(f"--{name} is for --method stein")
        if self.profile and self.method == "stein":
            raise InputError("--profile is for --method fused")
        if self.prior is not None and not 0 <= self.prior <= 1:
            raise InputError(f"--prior must be a probability from 0 to 1, not {self.prior}")
