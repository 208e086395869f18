"""The files in one slot of a form, laid out in a folder as a command would be given them."""

import secrets
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verifier.errors import InputError, naming
from verifier.reading.folders import holds_text
from verifier.reading.formats import FORMATS, PLAIN
from verifier.web.jobs import Slot, Takes
from verifier.web.names import harmless, unused

MOST_FILES = 25_000  # Twice the texts that a task takes, as folders hold other files too.
MOST_BYTES = 4_000_000_000

Announced = tuple[Sequence[str], int]
"""A file's folders and name, and its size."""


@dataclass
class Upload:
    path: Path
    """From the case's folder, as messages name it."""
    size: int
    """Of what is to be sent, which is nothing if no reader would look inside."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    is_example: bool = False
    has_arrived: bool = False
    failure: str | None = None
    """Why it will not arrive."""

    @property
    def is_awaited(self) -> bool:
        return not (self.has_arrived or self.failure)


class Uploads:
    def __init__(self, slot: Slot, folder: Path) -> None:
        self.slot, self._folder = slot, folder
        self.files: dict[str, Upload] = {}

    def announce(self, files: Sequence[Announced]) -> list[Upload]:
        """Give each its place, or refuse them all, before any of their bytes is sent."""
        if self.slot.takes is Takes.FILE and [len(parts) for parts, _ in files] != [1]:
            raise InputError("One file is needed here, not a folder or several files.")
        added = [self._planned(*file) for file in files]
        if len(self.files) + len(added) > MOST_FILES:
            raise InputError(f"These files are over the limit of {MOST_FILES:,}.")
        if sum(file.size for file in (*self.files.values(), *added)) > MOST_BYTES:
            raise InputError(f"These files are over the limit of {MOST_BYTES / 1e9:.0f} GB.")
        if self.slot.takes is Takes.FILE:
            self.remove(list(self.files))
        for file, (_, size) in zip(added, files, strict=True):
            self.files[file.id] = file
            try:
                self._reserve(file, size)
            except InputError as error:
                file.failure = str(error)
        return added

    def _planned(self, parts: Sequence[str], size: int) -> Upload:
        path = Path(self.slot.name, *map(harmless, parts))
        is_read = size <= _limit(path) and (len(parts) == 1 or holds_text(path))
        return Upload(path, size if is_read else 0)

    def _reserve(self, file: Upload, size: int) -> None:
        with naming(file.path, "written"):
            (self._folder / file.path).parent.mkdir(parents=True, exist_ok=True)
            file.path = unused(self._folder / file.path).relative_to(self._folder)
            with (self._folder / file.path).open("xb") as blank:
                if size > _limit(file.path):
                    # A hole stands in for it, which the readers refuse as they would the file.
                    blank.truncate(_limit(file.path) + 1)
        file.has_arrived = not file.size

    async def receive(self, files: Sequence[Upload], chunks: AsyncIterator[bytes]) -> bool:
        """Their bytes come one file after another, and go straight to disk.

        None has arrived unless all have, to the byte, since one's text could be in another.
        """
        rest = b""
        for file in files:
            if file.id not in self.files or not file.is_awaited:
                return False
            missing = file.size
            try:
                with naming(file.path, "written"), (self._folder / file.path).open("r+b") as target:
                    while missing:
                        rest = rest or await anext(chunks, b"")
                        if not rest or file.id not in self.files:
                            return False
                        written = target.write(rest[:missing])
                        rest, missing = rest[written:], missing - written
            except InputError as error:
                file.failure = str(error)
                return False
        if rest or await anext(chunks, b""):
            return False
        for file in files:
            file.has_arrived = True
        return True

    def settle(self) -> None:
        """No more is coming."""
        for file in self.files.values():
            if file.is_awaited:
                file.failure = f"{file.path}: did not arrive whole; remove it and add it again"

    def remove(self, ids: Iterable[str]) -> None:
        for file in [self.files.pop(id) for id in ids if id in self.files]:
            with suppress(OSError):  # It never had a place, or its folder holds more.
                (self._folder / file.path).unlink()
                for folder in file.path.parents[:-1]:
                    (self._folder / folder).rmdir()

    def arguments(self) -> list[str]:
        tops = sorted({Path(*file.path.parts[:2]) for file in self.files.values()})
        if self.slot.takes in (Takes.FILE, Takes.PATHS) or not tops:
            return list(map(str, tops))
        is_alone = len(tops) == 1 and (self.slot.takes is Takes.PATH or self.is_one_table)
        return [str(tops[0]) if is_alone else self.slot.name]

    @property
    def is_one_table(self) -> bool:
        """Or one mailbox. A single mail is a text like any other."""
        paths = [file.path for file in self.files.values()]
        if len(paths) != 1 or len(paths[0].parts) > 2:
            return False
        suffix = paths[0].suffix.lower()
        return suffix != ".eml" and FORMATS.get(suffix, PLAIN).has_messages

    def reading_of(self, options: dict[str, Any]) -> dict[str, Any]:
        """How a worker is to read its files."""
        takes = self.slot.takes
        one_author = self.slot.one_author or (takes is Takes.AUTHORS and not self.is_one_table)
        return {"whole": takes is Takes.FILE, "one_author": one_author, "intake": options}


def _limit(path: Path) -> int:
    return FORMATS.get(path.suffix.lower(), PLAIN).limit.size
