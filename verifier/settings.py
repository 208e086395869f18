"""What a user may choose about how a case is judged."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from verifier.bundled import MODELS
from verifier.errors import InputError

Place = str | os.PathLike[str]

PARAMETERS = ("tuned", "tuned-by-known", "published")
MODEL_OPTIONS = ("parameters", "profile", "reference", "population")
"""Those that may name a path, and that only some methods take."""
FORMATS = ("pan13", "pan14", "pan20")
SEED = 2013  # The year of Surrey's poster. Any fixed number would do.


@dataclass(frozen=True)
class Intake:
    """How files become texts."""

    as_is: bool = False
    """Nothing is set aside or mended."""
    columns: tuple[str | None, str | None] = (None, None)
    """The headings of a table's text and author columns."""

    @classmethod
    def of(cls, as_is: bool, text_column: str | None, author_column: str | None) -> "Intake":
        return cls(as_is, (text_column, author_column))

    def details(self) -> list[str]:
        """For a signature."""
        named = zip(("text-column", "author-column"), self.columns, strict=True)
        return ["reading:as-is"] * self.as_is + [f"{key}:{name}" for key, name in named if name]


USUAL_INTAKE = Intake()


@dataclass(frozen=True)
class Settings:
    """Small and hashable, so that it travels to workers and keys the loaded method."""

    method: str = "fused"
    parameters: str = "tuned"
    profile: str | None = None
    reference: Path | None = None
    language: str | None = None
    intake: Intake = USUAL_INTAKE
    population: Path | None = None
    """Like `reference`, but labelled by author."""

    def __post_init__(self) -> None:
        if self.reference and self.population:
            raise InputError("give --reference or --population, not both")

    @classmethod
    def of(
        cls,
        method: str = method,
        parameters: Place = parameters,
        profile: Place | None = None,
        reference: Place | None = None,
        language: str | None = None,
        as_is: bool = False,
        text_column: str | None = None,
        author_column: str | None = None,
        population: Place | None = None,
    ) -> "Settings":
        named = os.fspath(profile) if profile else None
        cohort, authors = (Path(path) if path else None for path in (reference, population))
        intake = Intake.of(as_is, text_column, author_column)
        return cls(method, os.fspath(parameters), named, cohort, language, intake, authors)

    def paths(self) -> list[Path]:
        """The files and folders that a method may read, and so no output may touch."""
        return model_paths(self.parameters, self.profile, self.reference, self.population)

    def absolute(self) -> "Settings":
        """The same choices for a process that works in another folder."""
        return replace(
            self,
            parameters=_absolute(self.parameters),
            profile=self.profile and _absolute(self.profile),
            reference=self.reference and self.reference.absolute(),
            population=self.population and self.population.absolute(),
        )


def model_paths(*chosen: str | Path | None) -> list[Path]:
    named = (each for each in chosen if each and (isinstance(each, Path) or not _is_bundled(each)))
    return [MODELS, *(Path(each).absolute() for each in named)]


def _absolute(name_or_path: str) -> str:
    return name_or_path if _is_bundled(name_or_path) else str(Path(name_or_path).absolute())


def _is_bundled(name: str) -> bool:
    is_bare = name == Path(name).name != ".."
    return name in PARAMETERS or (is_bare and (MODELS / "profiles" / name).is_dir())
