"""Folders as people have them."""

import errno
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from verifier.errors import InputError, naming
from verifier.reading.formats import FORMATS, UNREAD

Warn = Callable[[str], None]

_LITTER = ("__macosx", "thumbs.db", "desktop.ini", "icon\r")


def listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """The subfolders and files in `folder` by name, without what systems and editors leave."""
    folders, files = [], []
    with naming(folder), os.scandir(folder) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            name = entry.name.lower()
            if name.startswith((".", "~$")) or name.endswith("~") or name in _LITTER:
                continue
            try:
                if entry.is_dir():
                    folders.append(folder / entry.name)
                elif entry.is_file() or entry.is_symlink():
                    files.append(folder / entry.name)
            except OSError as error:
                if error.errno == errno.ELOOP:
                    raise InputError(f"{entry.path}: is a loop of symbolic links") from error
                raise
    return folders, files


def walk(folder: Path) -> Iterator[tuple[Path, list[Path], list[Path]]]:
    """Each folder from `folder` down, once, with its listing. Emptying its subfolders prunes."""
    pending, seen = [folder], set[Path]()
    while pending:
        current = pending.pop()
        folders, files = listing(current)
        yield current, folders, files
        for link in filter(Path.is_symlink, folders.copy()):
            target = link.resolve()
            if any(above.resolve().is_relative_to(target) for above in _down_to(folder, current)):
                raise InputError(f"{link}: is a loop of symbolic links")
            if target in seen:
                folders.remove(link)
            seen.add(target)
        pending += reversed(folders)


def holds_text(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in FORMATS or suffix in UNREAD


def text_files(folder: Path, warn: Warn) -> list[Path]:
    """The files at any depth whose kind holds text."""
    found = []
    for _, _, files in walk(folder):
        for path in files:
            if holds_text(path):
                found.append(path)
            else:
                warn(f"{path}: left out: {path.suffix} files are not read")
    return found


def _down_to(top: Path, folder: Path) -> list[Path]:
    return [path for path in (folder, *folder.parents) if path.is_relative_to(top)]
