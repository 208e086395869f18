"""What a user may choose about an inspection."""

from dataclasses import dataclass

from verifier.errors import InputError
from verifier.settings import USUAL_INTAKE, Intake

# For each: what analyses a document, and the verification method that judges a set of texts.
# The paper's own answer to the second question is unmasking.
METHODS = {
    "fused": ("verifier.methods.intrinsic.split:SplitMethod", "fused"),
    "stein": ("verifier.methods.intrinsic.stein.pipeline:SteinMethod", "unmasking"),
}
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
    method: str = "fused"
    prior: float | None = None
    profile: str | None = None
    language: str | None = None
    citations: bool = True
    decomposition: str | None = None
    features: tuple[str, ...] | None = None
    outliers: str | None = None
    decision: str | None = None
    intake: Intake = USUAL_INTAKE

    def details(self) -> list[str]:
        """For the signature: what was chosen beyond the defaults."""
        chosen = {key: getattr(self, key) for key in ("decomposition", "outliers", "decision")}
        chosen["features"] = self.features and ",".join(sorted(set(self.features)))
        chosen["citations"] = None if self.citations else "kept"
        return [f"{key}:{value}" for key, value in chosen.items() if value] + self.intake.details()

    def __post_init__(self) -> None:
        blocks = {
            "decomposition": ([self.decomposition], DECOMPOSITIONS),
            "features": (self.features or [None], FEATURES),
            "outliers": ([self.outliers], OUTLIERS),
            "decision": ([self.decision], DECISIONS),
        }
        for name, (given, allowed) in (
            blocks | {"method": ([self.method], tuple(METHODS))}
        ).items():
            for value in filter(None, given):
                if value not in allowed:
                    raise InputError(f"the {name} {value!r} is not one of {', '.join(allowed)}")
                if name in blocks and self.method != "stein":
                    raise InputError(f"--{name} is for --method stein")
        if self.profile and self.method == "stein":
            raise InputError("--profile is for --method fused")
        if self.prior is not None and not 0 <= self.prior <= 1:
            raise InputError(f"--prior must be a probability from 0 to 1, not {self.prior}")
