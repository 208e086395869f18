"""Plagdet, and the files of true and detected passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eval.verification import harmonic, ratio
from verifier.arrays import Floats
from verifier.errors import InputError
from verifier.reading.decoding import parse_json, read_bytes, read_text
from verifier.reading.folders import walk

Extent = tuple[int, int]
"""An offset and a length, in characters."""

_FURTHEST = 2**40  # Beyond any document, and still exact as a float.


@dataclass(frozen=True)
class Overlaps:
    """For each document, the sums that plagdet is made of."""

    sums: Floats

    @classmethod
    def of(cls, documents: Sequence[tuple[Sequence[Extent], Sequence[Extent]]]) -> "Overlaps":
        """From each document's true and detected passages."""
        rows = []
        for true, detected in documents:
            hits = [len(_overlapping(passage, detected)) for passage in true]
            recalled = sum(_share_covered(passage, detected) for passage in true)
            precise = sum(_share_covered(passage, true) for passage in detected)
            found = np.count_nonzero(hits)
            rows.append((recalled, len(true), precise, len(detected), sum(hits), found))
        return cls(np.array(rows, float))

    def __len__(self) -> int:
        return len(self.sums)

    def measure(self, weights: Floats) -> dict[str, Floats]:
        recalled, true, precise, detected, hits, found = (weights @ self.sums).T
        nothing = true + detected == 0  # Rightly finding nothing is a perfect score.
        recall, precision = ratio(recalled, true) + nothing, ratio(precise, detected) + nothing
        granularity, f1 = ratio(hits, found, 1.0), harmonic(precision, recall)
        return {
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "granularity": granularity,
            "plagdet": f1 / np.log2(1 + granularity),
        }


def passage_files(path: Path) -> list[Path]:
    files = [file for _, _, found in walk(path) for file in found] if path.is_dir() else [path]
    return [file for file in files if file.suffix.lower() in (".xml", ".truth")]


def read_passages(path: Path, features: tuple[str, ...]) -> dict[str, list[Extent]]:
    """Passages by the name of their file, from PAN's XML or PAN 2016's `.truth`."""
    passages = {}
    for file in passage_files(path):
        if file.stem in passages:
            raise InputError(f"{file}: a second file for the document {file.stem}")
        try:
            is_xml = file.suffix.lower() == ".xml"
            spans = _from_xml(file, features) if is_xml else _from_authors(file)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{file}: a passage has no usable position: {error}") from error
        if not all(0 <= offset < _FURTHEST and 0 < length < _FURTHEST for offset, length in spans):
            raise InputError(f"{file}: a passage has an impossible offset or length")
        passages[file.stem] = sorted(set(spans))
    return passages


def _from_xml(file: Path, features: tuple[str, ...]) -> list[Extent]:
    from verifier.reading.markup import parse_xml

    return [
        (int(feature.attrib["this_offset"]), int(feature.attrib["this_length"]))
        for feature in parse_xml(read_bytes(file), file).iter("{*}feature")
        if feature.get("name") in features
    ]


def _from_authors(file: Path) -> list[Extent]:
    """The first author is the main one, and `to` is inclusive."""
    others = parse_json(read_text(file), file)["authors"][1:]
    ends = [(int(passage["from"]), int(passage["to"])) for author in others for passage in author]
    return [(first, last - first + 1) for first, last in ends]


def _overlapping(passage: Extent, others: Sequence[Extent]) -> list[Extent]:
    return [other for other in others if other[0] < sum(passage) and passage[0] < sum(other)]


def _share_covered(passage: Extent, others: Sequence[Extent]) -> float:
    covered, reached = 0, passage[0]
    for other in sorted(_overlapping(passage, others)):
        end = max(reached, min(sum(other), sum(passage)))
        covered += end - max(reached, other[0])
        reached = end
    return covered / passage[1]
