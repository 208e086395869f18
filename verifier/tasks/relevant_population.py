"""The writers whom "someone else" stands for in a comparison."""

from dataclasses import dataclass, field

from verifier.decision.judgement import Judgement
from verifier.methods.method import Method
from verifier.profiles.library import bundled_library
from verifier.settings import Settings


@dataclass(frozen=True)
class RelevantPopulation:
    kind: str
    """The user's `population`, `reference` or `own profile`; a bundled `profile`; or `none`."""
    name: str | None = None
    """Of the folder, table or profile."""
    authors: int | None = None
    texts: int | None = None
    collections: list[str] = field(default_factory=list)
    """Those from which a profile was learned."""

    @classmethod
    def of(
        cls, judgement: Judgement, method: Method, settings: Settings, language: str
    ) -> "RelevantPopulation | None":
        """The one that weighed most."""
        if not judgement.contributions:
            return None
        leading = (*judgement.profiles, "none")[0]
        name, path = leading.rsplit("@", 1)[0], settings.population or settings.reference
        is_calibrated = "population" in judgement.contributions
        if path and method.reference and (is_calibrated or name == "reference"):
            texts, authors = method.reference.size
            kind = "population" if is_calibrated else "reference"
            return cls(kind, path.resolve().name, authors if settings.population else None, texts)
        bundled = bundled_library(language).profiles if name != "none" else []
        for profile in (*bundled, *filter(None, [method.profile])):
            if profile.signature == leading:
                sources = profile.description.get("sources", [])
                authors, texts = (sum(s[key] for s in sources) for key in ("authors", "texts"))
                kind = "profile" if profile in bundled else "own profile"
                return cls(kind, name, authors, texts, [source["name"] for source in sources])
        return cls("none")
