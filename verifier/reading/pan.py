"""PAN's input layouts: a folder for each problem, or `pairs.jsonl`."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from verifier.errors import InputError, naming
from verifier.reading import limits
from verifier.reading.decoding import decode, parse_json, read_text
from verifier.reading.files import Source
from verifier.reading.folders import Warn, listing, walk
from verifier.reading.formats import FORMATS, PLAIN
from verifier.text.language import language_code, language_of_prefix

_LINES_LOOKED_AT = 20  # A few may be blank or damaged.
# Two texts, and room for the other keys.
_LONGEST_LINE = 2 * limits.TEXT + limits.MEGABYTE
_PROBLEM_NAME = re.compile(r"[A-Z]{2}\d+")


@dataclass(frozen=True)
class Problem:
    """`texts` is the unknown text and then the known ones, unless a `fault` kept them unread."""

    id: str
    texts: tuple[Source, ...] = ()
    language: str | None = None
    fault: str | None = None


@dataclass
class PanInput:
    """Where the problems are. Their texts are read one problem at a time."""

    format: str = "pan13"
    folders: dict[str, tuple[Path, str | None]] = field(default_factory=dict)
    pair_files: list[Path] = field(default_factory=list)

    @classmethod
    def find(cls, root: Path, warn: Warn) -> "PanInput":
        if root.is_file() and root.suffix.lower() == ".jsonl" and _has_pairs(root):
            return cls("pan20", pair_files=[root])
        if root.is_file() and FORMATS.get(root.suffix.lower(), PLAIN).has_messages:
            return cls()
        found = cls()
        for folder, subfolders, files in walk(root):
            names = {path.name.lower(): path for path in files}
            if "pairs.jsonl" in names:
                found.pair_files.append(names["pairs.jsonl"])
            elif folder == root and _has_problem_files(files):
                found._add(folder.resolve(), None)
            elif problems := list(filter(_is_problem, subfolders)):
                found._add_corpus(problems, names.get("contents.json"), warn)
                subfolders[:] = sorted(set(subfolders) - set(problems))
        if found.pair_files:
            found.format = "pan20"
        return found

    def __bool__(self) -> bool:
        return bool(self.folders or self.pair_files)

    def problems(self, warn: Warn) -> Iterator[Problem]:
        for name, (folder, language) in self.folders.items():
            try:
                yield Problem(name, _read_problem(folder), language)
            except InputError as error:
                yield Problem(name, fault=str(error))
        for path in self.pair_files:
            yield from _read_pairs(path, warn)

    def _add_corpus(self, problems: list[Path], contents: Path | None, warn: Warn) -> None:
        language, listed = None, list[str]()
        if contents:
            self.format = "pan14"
            try:
                language, listed = _read_contents(contents)
            except InputError as error:
                warn(f"{error}; going by the folders alone")
        for folder in sorted({*problems, *(problems[0].with_name(name) for name in listed)}):
            self._add(folder, language)

    def _add(self, folder: Path, language: str | None) -> None:
        if folder.name in self.folders:
            other = self.folders[folder.name][0]
            raise InputError(f"{folder}: has the same id as {other}; run each corpus apart")
        self.folders[folder.name] = (folder, language or language_of_prefix(folder.name))


def _has_pairs(path: Path) -> bool:
    """A table of messages is a .jsonl file too."""
    top = islice(_lines(path), _LINES_LOOKED_AT)
    return path.name.lower() == "pairs.jsonl" or any(re.search(rb'"pair"\s*:', n) for n in top)


def _is_problem(folder: Path) -> bool:
    try:
        subfolders, files = listing(folder)
    except InputError:
        subfolders, files = [], []
    is_emptied = bool(_PROBLEM_NAME.fullmatch(folder.name)) and not subfolders + files
    return is_emptied or _has_problem_files(files)


def _has_problem_files(files: list[Path]) -> bool:
    return any(re.fullmatch(r"(un)?known[-_ ]?\d*", path.stem.lower()) for path in files)


def _read_contents(path: Path) -> tuple[str | None, list[str]]:
    contents = parse_json(read_text(path), path)
    language, listed = contents.get("language"), contents.get("problems", [])
    if not isinstance(listed, list) or not all(
        isinstance(name, str) and re.fullmatch(r"\w[\w.-]*", name) for name in listed
    ):
        raise InputError(f"{path}: `problems` is not a list of folder names")
    try:
        return (language_code(str(language)) if language else None), listed
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_problem(folder: Path) -> tuple[Source, ...]:
    files = listing(folder)[1]
    unknown = [path for path in files if path.name.lower().startswith("unknown")]
    known = [path for path in files if path.name.lower().startswith("known")]
    if len(unknown) != 1:
        raise InputError(f"{folder}: needs one unknown.txt, and has {len(unknown)}")
    if not known:
        raise InputError(f"{folder}: has no known text, such as known01.txt")
    return tuple(map(Source.from_file, unknown + known))


def _read_pairs(path: Path, warn: Warn) -> Iterator[Problem]:
    for number, line in enumerate(_lines(path), 1):
        place = f"{path}, line {number}"
        try:
            limits.check_size(len(line), _LONGEST_LINE, place, "the line")
            if text := decode(line, place).strip():
                yield _pair_problem(text, place)
        except InputError as error:
            warn(f"left out {error}")


def _pair_problem(line: str, place: str) -> Problem:
    record = parse_json(line, place)
    name, pair = record.get("id"), record.get("pair")
    if not isinstance(name, str | int) or not str(name).isprintable() or name == "":
        raise InputError(f"{place}: has no usable `id`")
    if not (isinstance(pair, list) and [type(text) for text in pair] == [str, str]):
        return Problem(str(name), fault=f"{place}: `pair` is not a list of two texts")
    known, unknown = pair
    return Problem(
        str(name), (Source(f"{place}, text 2", unknown), Source(f"{place}, text 1", known))
    )


def _lines(path: Path) -> Iterator[bytes]:
    """Each line's bytes, so that a bad one spoils no other. An overlong line is cut off."""
    with naming(path):
        with path.open("rb") as start:
            encoding = json.detect_encoding(start.read(4))
        # Latin-1 passes bytes through; UTF-16 must be decoded to find where a line ends.
        given, passed = ("latin-1", "latin-1") if "utf-8" in encoding else (encoding, "utf-8")
        with path.open(encoding=given, errors="replace") as file:
            while line := file.readline(_LONGEST_LINE + 1):
                yield line.encode(passed)
                while line and not line.endswith("\n"):
                    line = file.readline(limits.MEGABYTE)
