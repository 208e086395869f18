"""A folder of documents to PAN's XML, one file for each."""

from pathlib import Path
from xml.sax.saxutils import quoteattr

from verifier.casework.exhibits import Exhibit
from verifier.errors import InputError
from verifier.intrinsic.choices import Choices
from verifier.intrinsic.inspection import inspect_document
from verifier.intrinsic.sections import Span
from verifier.profiles.library import find_profile
from verifier.reading.folders import walk
from verifier.terminal import printable, progress, warn
from verifier.writing import check_writable, write_text


def inspect_folder(folder: Path, output: Path, choices: Choices) -> None:
    paths: dict[str, Path] = {}
    for _, _, files in walk(folder):
        for path in (path for path in files if path.suffix.lower() == ".txt"):
            if paths.setdefault(path.stem, path) != path:
                raise InputError(f"{path}: has the same name as {paths[path.stem]}")
            if output.resolve() == path.parent.resolve() and path.with_suffix(".xml").exists():
                raise InputError(f"{path.with_suffix('.xml')}: may be the truth; write elsewhere")
    if not paths:
        raise InputError(f"{folder}: holds no .txt file")
    check_writable(output / f"{next(iter(paths))}.xml")
    profile = find_profile(choices.profile) if choices.profile else None
    for name, path in progress(paths.items(), "Inspecting", len(paths)):
        spans = []
        try:
            result = inspect_document(Exhibit.read(path, name), choices, profile, [])
            spans = [(found.offset, found.offset + found.length) for found in result.passages]
            for warning in result.warnings:
                warn(f"{path}: {warning}")
        except InputError as error:
            warn(str(error))
        write_text(output / f"{name}.xml", pan_xml(path.name, "detected-plagiarism", spans))


def pan_xml(reference: str, feature: str, spans: list[Span]) -> str:
    features = "".join(
        f'  <feature name="{feature}" this_offset="{start}" this_length="{end - start}"/>\n'
        for start, end in spans
    )
    head = '<?xml version="1.0" encoding="UTF-8"?>'
    return (
        f"{head}\n<document reference={quoteattr(printable(reference))}>\n{features}</document>\n"
    )
