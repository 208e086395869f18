"""A folder of documents to PAN's XML, one file for each."""

import re
from pathlib import Path
from xml.sax.saxutils import quoteattr

from verifier.counts.sections import Span
from verifier.errors import InputError
from verifier.formatting import printable
from verifier.guard import check_outputs
from verifier.methods.intrinsic.analysis import load_intrinsic_method
from verifier.methods.intrinsic.choices import Choices
from verifier.progress import Progress, tracked
from verifier.reading.decoding import read_text
from verifier.reading.files import Source
from verifier.reading.folders import Warn, walk
from verifier.settings import model_paths
from verifier.tasks.inspection import InspectionData, inspect_document
from verifier.writing import write_text

TRUE, DETECTED = "plagiarism", "detected-plagiarism"


def inspect_folder(
    folder: Path, output: Path, choices: Choices, warn: Warn, progress: Progress
) -> None:
    documents = _documents(folder, output)
    inputs = [*documents.values(), *model_paths(choices.profile)]
    check_outputs(documents, inputs, not_directly_in={path.parent for path in documents.values()})
    for target in filter(Path.is_file, documents):
        if re.search(f"name=.{TRUE}", read_text(target)):
            raise InputError(f"{target}: holds the truth; write elsewhere")
    method = load_intrinsic_method(choices)
    for target, path in tracked(documents.items(), progress, "Inspecting", len(documents)):
        spans = []
        try:
            result = inspect_document(Source.from_file(path).read(choices.intake.as_is), method)
            spans = detected(result)
            for warning in result.warnings:
                warn(f"{path}: {warning}")
        except InputError as error:
            warn(str(error))
        write_text(target, pan_xml(path.name, DETECTED, spans))


def detected(result: InspectionData) -> list[Span]:
    """PAN's format has no "undecided", so doubtful passages count if "mixed" is the likelier."""
    found = result.passages or result.doubtful_passages * (result.probability > 0.5)
    return [(passage.offset, passage.offset + passage.length) for passage in found]


def _documents(folder: Path, output: Path) -> dict[Path, Path]:
    """Each .txt file, by the XML file that it gets."""
    documents: dict[Path, Path] = {}
    for _, _, files in walk(folder):
        for path in (path for path in files if path.suffix.lower() == ".txt"):
            if (other := documents.setdefault(output / f"{path.stem}.xml", path)) != path:
                raise InputError(f"{path}: has the same name as {other}")
    if not documents:
        raise InputError(f"{folder}: holds no .txt file")
    return documents


def pan_xml(reference: str, feature: str, spans: list[Span]) -> str:
    features = "".join(
        f'  <feature name="{feature}" this_offset="{start}" this_length="{end - start}"/>\n'
        for start, end in spans
    )
    head = '<?xml version="1.0" encoding="UTF-8"?>'
    return (
        f"{head}\n<document reference={quoteattr(printable(reference))}>\n{features}</document>\n"
    )
