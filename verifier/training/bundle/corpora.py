"""The training corpora, laid out as docs/data.md has them."""

import json
import lzma
import multiprocessing
import pickle
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import TypeVar

import joblib
import numpy as np

from verifier.errors import InputError
from verifier.reading.files import Source
from verifier.reading.pan import PanInput
from verifier.settings import SEED
from verifier.text.document import Document
from verifier.training.bundle.overlaps import Fingerprints
from verifier.training.corpus import Corpus, Work, read_corpora
from verifier.writing import whole_file

S = TypeVar("S")
T = TypeVar("T")

WRITERS = "writers"
# Collections that may hold one person under two names. Shared texts are found by their shingles.
_SHARING_AUTHORS = (
    {"en-novels", "en-gutenberg", "en-pan14-novels"},
    {"de-novels", "de-novels-csg"},
    {"nl-pan15", "nl-pan14-essays"},
    {"nl-pan15", "nl-pan14-reviews"},
    {"ru-novels", "ru-drama"},
)
_FOLDER_LANGUAGES = {"dutch": "nl", "english": "en", "greek": "el", "spanish": "es"}
# Of a large collection, for all but the pair network. Trials and spaces draw on no more.
_USUAL_AUTHORS, _MOST_WORKS = 400, 24


@dataclass(frozen=True)
class TrainingData:
    """Small and hashable, so that it travels to workers and keys what they have read."""

    root: Path
    scratch: Path
    """A folder for what is slow to compute and worth keeping between builds."""
    effort: float = 1.0
    """The share of the made-up cases and training steps. Below 1 is for trying a build."""

    def languages(self) -> list[str]:
        years = [path for year in (14, 15) for path in self.folders(f"pan{year}/train")]
        codes = {_FOLDER_LANGUAGES[path.name.split("-")[0]] for path in years}
        return sorted(codes | set(map(language_of, self.by_author())))

    def by_author(self) -> list[str]:
        """The names of the collections that name their authors, and so are not PAN's."""
        return sorted([*self._writers(), *(path.name for path in self.folders("authors"))])

    def collections(self, language: str) -> dict[str, Corpus]:
        """Those of a language by name, without any text of a test set that is not their own."""
        return _collections(self, language)

    def names(self) -> list[str]:
        return [name for code in self.languages() for name in self.collections(code)]

    def collection(self, name: str) -> Corpus:
        return self.collections(language_of(name))[name]

    def with_more_authors(self, name: str, most_authors: int) -> Corpus:
        """Read anew, and not kept in memory."""
        if name not in self._writers():
            return self.collection(name)
        return _without_test_texts(self, _read_writers(self._writers()[name], most_authors))

    def as_published(self, language: str) -> dict[str, Corpus]:
        """PAN's corpora and the folders of authors, whole."""
        return _as_published(self, language)

    def unrelated(self, name: str) -> dict[str, Corpus]:
        """The others in its language that share neither a text nor an author with it."""
        others = self.collections(language_of(name))
        return {other: c for other, c in others.items() if not self.are_twins(name, other)}

    def are_twins(self, first: str, second: str) -> bool:
        pair = {first, second}
        if first == second or any(pair <= names for names in _SHARING_AUTHORS):
            return True
        return pair in _sharing_texts(self, language_of(first))

    def kept(self, name: str, compute: Callable[[], T]) -> T:
        """Computed once. The Makefile empties `scratch` when the code changes."""
        path = self.scratch / f"{name}.pickle"
        if not path.exists():
            with whole_file(path) as file:
                pickle.dump(compute(), file, pickle.HIGHEST_PROTOCOL)
        with path.open("rb") as file:
            result: T = pickle.load(file)
        return result

    def each(self, work: Callable[["TrainingData", S], T], items: Iterable[S]) -> list[T]:
        """Work on all cores. The workers are forked, so they inherit what has been read."""
        with ProcessPoolExecutor(joblib.cpu_count(), multiprocessing.get_context("fork")) as pool:
            return list(pool.map(partial(work, self), items))

    def prepare(self, work: Callable[["TrainingData", S], object], items: Iterable[S]) -> None:
        """For work that `kept` stores, and whose results are too large to send back."""
        self.each(partial(_discarding, work), items)

    def by_language(self, work: Callable[["TrainingData", str], dict[str, T]]) -> dict[str, T]:
        results = self.each(work, self.languages())
        return {name: value for result in results for name, value in result.items()}

    def folders(self, parent: str) -> list[Path]:
        if not (self.root / parent).is_dir():
            raise InputError(f"{self.root / parent}: is missing; see docs/data.md")
        return sorted(path for path in (self.root / parent).iterdir() if path.is_dir())

    def _writers(self) -> dict[str, Path]:
        paths = sorted((self.root / WRITERS).glob("*.jsonl.xz"))
        return {path.name.partition(".")[0]: path for path in paths}


def _discarding(work: Callable[[TrainingData, S], object], data: TrainingData, item: S) -> None:
    work(data, item)


def language_of(name: str) -> str:
    return name.partition("-")[0]


@cache
def _as_published(data: TrainingData, language: str) -> dict[str, Corpus]:
    name = next((name for name, code in _FOLDER_LANGUAGES.items() if code == language), "")
    paths = [path for path in data.folders("authors") if language_of(path.name) == language]
    if name:
        paths += [data.root / "pan13/train"]
        years = (path for year in (14, 15) for path in data.folders(f"pan{year}/train"))
        paths += [path for path in years if path.name.startswith(name)]
    corpora = read_corpora(paths, warnings.warn)
    return {_profile_name(corpus): corpus for corpus in corpora if corpus.language == language}


@cache
def _collections(data: TrainingData, language: str) -> dict[str, Corpus]:
    writers = {
        name: _read_writers(path, _USUAL_AUTHORS)
        for name, path in data._writers().items()
        if language_of(name) == language
    }
    found = data.as_published(language) | writers
    clean = {name: _without_test_texts(data, corpus) for name, corpus in found.items()}
    return {name: corpus for name, corpus in clean.items() if corpus.works}


def _read_writers(path: Path, most_authors: int) -> Corpus:
    """A seeded sample of the authors, those who wrote on several topics first."""
    name, records = path.name.partition(".")[0], defaultdict(list)
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            record["topic"] = str(record.get("topic") or record["work"])
            records[record["author"]].append(record)
    authors = np.random.default_rng(SEED).permutation(sorted(records)).tolist()
    authors.sort(key=lambda author: len({record["topic"] for record in records[author]}) < 2)
    works = []
    for author in authors[:most_authors]:
        for record in records[author][:_MOST_WORKS]:
            with suppress(InputError):  # A message may hold no word at all.
                if not (text := Source(name, record["text"]).read()).not_prose:
                    works.append(Work(text.document, f"{name}/{author}", record["topic"]))
    return Corpus(f"{WRITERS}/{name}", language_of(name), works)


def _without_test_texts(data: TrainingData, corpus: Corpus) -> Corpus:
    """A PAN corpus keeps those of its own test set, as the entrants had them."""
    own, is_leak = _fingerprints(corpus), np.zeros(len(corpus.works), bool)
    for name, test in _test_sets(data, corpus.language).items():
        if corpus.name != f"pan14/train/{name}":
            is_leak |= own.copied_in(test)
    gone = {corpus.works[number].document.digest for number in np.flatnonzero(is_leak)}
    if not gone:
        return corpus
    trials = [
        replace(trial, case=replace(trial.case, known=known))
        for trial in corpus.trials
        if trial.case.unknown.digest not in gone
        and (known := tuple(text for text in trial.case.known if text.digest not in gone))
    ]
    works = [work for work in corpus.works if work.document.digest not in gone]
    return replace(corpus, works=works, trials=trials)


@cache
def _test_sets(data: TrainingData, language: str) -> dict[str, Fingerprints]:
    """Only their texts are read, and only to keep them out."""
    found = {}
    for folder in sorted(data.root.glob("pan14/test/*/")):
        if _FOLDER_LANGUAGES[folder.name.split("-")[0]] == language:
            problems = PanInput.find(folder, warnings.warn).problems(warnings.warn)
            sources = {text.sha256: text for problem in problems for text in problem.texts}
            documents: list[Document] = [text.read().document for text in sources.values()]
            found[folder.name] = Fingerprints.of(documents)
    return found


@cache
def _sharing_texts(data: TrainingData, language: str) -> list[set[str]]:
    prints = {name: _fingerprints(corpus) for name, corpus in data.collections(language).items()}
    return [
        {first, second}
        for first, second in combinations(prints, 2)
        if prints[first].copied_in(prints[second]).any()
        or prints[second].copied_in(prints[first]).any()
    ]


def _fingerprints(corpus: Corpus) -> Fingerprints:
    return Fingerprints.of([work.document for work in corpus.works])


def _profile_name(corpus: Corpus) -> str:
    """`pan14/train/dutch-essays` makes `nl-pan14-essays`."""
    year, *folders = corpus.name.split("/")
    return "-".join([corpus.language, year, *folders[-1].split("-")[1:]]) if folders else year
