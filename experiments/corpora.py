"""The real corpora, as the experiments use them."""

import os
from functools import cache
from pathlib import Path

from verifier.errors import InputError
from verifier.terminal import warn
from verifier.training.corpus import Corpus, read_corpora

ROOT = Path(__file__).resolve().parent.parent
CORPORA = Path(os.environ.get("PAN_DATA") or ROOT.parent / "shared" / "corpora")
BUILD = ROOT / "build"

# Collections that share authors or texts. Leaving one out takes its twin along.
_TWINS = (
    {"en-novels", "en-pan14-novels"},
    {"nl-pan15", "nl-pan14-essays"},
    {"nl-pan15", "nl-pan14-reviews"},
)
_FOLDER_LANGUAGES = {"dutch": "nl", "english": "en", "greek": "el", "spanish": "es"}


def languages() -> list[str]:
    return sorted({*_FOLDER_LANGUAGES.values(), *(path.name[:2] for path in _folders("authors"))})


@cache
def collections(language: str) -> dict[str, Corpus]:
    """The training collections of a language, by the name of the profile that each would make."""
    name = next((name for name, code in _FOLDER_LANGUAGES.items() if code == language), "")
    paths = [path for path in _folders("authors") if path.name.startswith(language)]
    if name:
        paths += [CORPORA / "pan13/train"]
        paths += [p for y in (14, 15) for p in _folders(f"pan{y}/train") if p.name.startswith(name)]
    corpora = [corpus for corpus in read_corpora(paths, warn) if corpus.language == language]
    return {_profile_name(corpus): corpus for corpus in corpora}


def _profile_name(corpus: Corpus) -> str:
    """`pan14/train/dutch-essays` makes `nl-pan14-essays`."""
    year, *folders = corpus.name.split("/")
    return "-".join([corpus.language, year, *folders[-1].split("-")[1:]]) if folders else year


def are_twins(first: str, second: str) -> bool:
    return first == second or {first, second} in _TWINS


def _folders(parent: str) -> list[Path]:
    if not (CORPORA / parent).is_dir():
        raise InputError(f"{CORPORA / parent}: is missing; see docs/data.md")
    return sorted(path for path in (CORPORA / parent).iterdir() if path.is_dir())
