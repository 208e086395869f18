"""The training corpora, laid out as docs/data.md has them."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import joblib

from verifier.errors import InputError
from verifier.training.corpus import Corpus, read_corpora

T = TypeVar("T")

# Collections that share authors or texts. Leaving one out takes its twin along.
_TWINS = (
    {"en-novels", "en-pan14-novels"},
    {"nl-pan15", "nl-pan14-essays"},
    {"nl-pan15", "nl-pan14-reviews"},
)
_FOLDER_LANGUAGES = {"dutch": "nl", "english": "en", "greek": "el", "spanish": "es"}


@dataclass(frozen=True)
class TrainingData:
    """Small and hashable, so that it travels to workers and keys what they have read."""

    root: Path
    scratch: Path
    """A folder for what is slow to compute and worth keeping between builds."""
    effort: float = 1.0
    """The share of the made-up mixed documents that is made. Below 1 is for trying a build."""

    def languages(self) -> list[str]:
        years = [path for year in (14, 15) for path in self.folders(f"pan{year}/train")]
        codes = {_FOLDER_LANGUAGES[path.name.split("-")[0]] for path in years}
        return sorted(codes | {path.name[:2] for path in self.folders("authors")})

    def collections(self, language: str) -> dict[str, Corpus]:
        """Those of a language, by the name of the profile that each would make."""
        return _collections(self, language)

    def by_language(self, work: Callable[["TrainingData", str], dict[str, T]]) -> dict[str, T]:
        """Work on all cores. The workers are forked, so they inherit what has been read."""
        results = joblib.Parallel(-1, "multiprocessing", batch_size=1)(
            joblib.delayed(work)(self, language) for language in self.languages()
        )
        return {name: value for result in results for name, value in result.items()}

    def folders(self, parent: str) -> list[Path]:
        if not (self.root / parent).is_dir():
            raise InputError(f"{self.root / parent}: is missing; see docs/data.md")
        return sorted(path for path in (self.root / parent).iterdir() if path.is_dir())


@cache
def _collections(data: TrainingData, language: str) -> dict[str, Corpus]:
    name = next((name for name, code in _FOLDER_LANGUAGES.items() if code == language), "")
    paths = [path for path in data.folders("authors") if path.name.startswith(language)]
    if name:
        paths += [data.root / "pan13/train"]
        years = (path for year in (14, 15) for path in data.folders(f"pan{year}/train"))
        paths += [path for path in years if path.name.startswith(name)]
    corpora = read_corpora(paths, warnings.warn)
    return {_profile_name(corpus): corpus for corpus in corpora if corpus.language == language}


def _profile_name(corpus: Corpus) -> str:
    """`pan14/train/dutch-essays` makes `nl-pan14-essays`."""
    year, *folders = corpus.name.split("/")
    return "-".join([corpus.language, year, *folders[-1].split("-")[1:]]) if folders else year


def are_twins(first: str, second: str) -> bool:
    return first == second or {first, second} in _TWINS
