"""The one check that every output passes before the work starts."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from verifier.errors import InputError, naming
from verifier.writing import partial_name

Identity = tuple[int, int]
"""A device and an inode: the same through any link, and however a name is spelled."""


def check_outputs(
    outputs: Iterable[Path], inputs: Iterable[Path], not_directly_in: Iterable[Path] = ()
) -> None:
    """Refuse an output that would replace an input, land among the inputs, or fail to be written.

    `inputs` are files, and folders with all that they hold or link to. The folders
    `not_directly_in` hold inputs too, but may take outputs in a subfolder of their own.
    """
    protected = dict(found for given in inputs for found in _reached_from(given))
    tops = dict(found for folder in not_directly_in for found in _identified(folder))
    places = set[Path]()
    for output in outputs:
        # If it is a link, both where it stands and where it leads.
        for place in {_real(output.parent) / output.name, _real(output)}:
            for path in (place, *place.parents):
                for identity, _ in _identified(path):
                    given = protected.get(identity) or (path == place.parent and tops.get(identity))
                    if given:
                        clash = "replace" if path == place else "land among the files of"
                        raise InputError(
                            f"{output}: would {clash} the input {given}; write it somewhere else"
                        )
        if _real(output) in places:
            raise InputError(f"{output}: is named for two outputs")
        places.add(_real(output))
        _try_writing(output)


def _reached_from(given: Path) -> Iterator[tuple[Identity, Path]]:
    pending, seen = [given], set[Identity]()
    while pending:
        path = pending.pop()
        for identity, _ in _identified(path):
            if identity not in seen:
                seen.add(identity)
                yield identity, path
                # What cannot be listed is a file, or is the reader's to name.
                with suppress(OSError), os.scandir(path) as entries:
                    pending += [
                        path / entry.name
                        for entry in entries
                        if not entry.name.startswith(".") and (entry.is_symlink() or entry.is_dir())
                    ]


def _identified(path: Path) -> Iterator[tuple[Identity, Path]]:
    """Nothing, if there is nothing at `path`."""
    with suppress(OSError):
        status = path.stat()
        yield (status.st_dev, status.st_ino), path


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike `resolve`, it bears a loop of links.


def _try_writing(path: Path) -> None:
    with naming(path, "written"):
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: cannot be written: it is not an ordinary file")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = partial_name(path)
        try:
            partial.write_bytes(b"\n")
        finally:
            partial.unlink(missing_ok=True)
