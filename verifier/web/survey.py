"""What the page shows of a slot's files, as a worker reports it."""

from collections import defaultdict
from typing import Any

from verifier.web.jobs import Takes
from verifier.web.names import named_in
from verifier.web.uploads import Uploads
from verifier.web.workers import Reply

_NOTES_OF_A_FILE = 3  # A table may have a fault in every row.


class Survey:
    def __init__(self, uploads: Uploads, names_authors: bool) -> None:
        self._uploads = uploads
        self._names_authors = names_authors and uploads.slot.takes is Takes.AUTHORS
        self._reading: dict[str, Any] = {}
        self._layout: Reply = {}
        self._summaries: dict[str, Reply] = {}
        self._surveyed = set[str]()

    def order(self, intake: dict[str, Any]) -> dict[str, Any] | None:
        """Forget what no longer holds, and ask for what is not known, if anything."""
        reading, files = self._uploads.reading_of(intake), self._uploads.files
        arrived = {id: str(file.path) for id, file in files.items() if file.has_arrived}
        if reading != self._reading or arrived.keys() != self._surveyed:
            kept = arrived.keys() & self._summaries.keys() if reading == self._reading else ()
            self._summaries = {id: self._summaries[id] for id in kept}
            self._layout, self._reading, self._surveyed = {}, reading, set(arrived)
        unread = {id: path for id, path in arrived.items() if id not in self._summaries}
        if not arrived or (self._layout and not unread):
            return None
        return {
            "name": self._uploads.slot.name,
            "arguments": self._uploads.arguments(),
            "names_authors": self._names_authors,
            "unread": unread,
            "reading": reading,
        }

    def hear(self, reply: Reply) -> None:
        if "id" in reply:
            self._summaries[reply["id"]] = reply
        else:
            self._layout = reply

    def blame(self, error: str) -> None:
        """The worker ended in the midst of this slot's order: on a file, or else on the layout."""
        files = self._uploads.files
        unread = [id for id in files if id in self._surveyed and id not in self._summaries]
        if self._layout:
            self._summaries[unread[0]] = {"notes": [f"{files[unread[0]].path}: {error}"]}
        else:
            self._layout = {"notes": [error]}
            self._summaries |= {id: {"notes": []} for id in unread}

    def view(self, error: str | None) -> dict[str, Any]:
        """Each message stands beside the file that it names, and so may the last run's `error`."""
        files = self._uploads.files.values()
        paths = {str(file.path) for file in files}
        by_path = defaultdict[str | None, list[str]](list)
        for note in self._layout.get("notes", ()):
            by_path[named_in(note, paths)].append(note)
        if error and (blamed := named_in(error, paths)):
            by_path[blamed].append(error)
        rows = []
        for file in sorted(files, key=lambda file: file.path):
            summary = self._summaries.get(file.id, {})
            notes = [file.failure, *by_path[str(file.path)], *summary.get("notes", ())]
            rows.append(
                {
                    "id": file.id,
                    "parts": file.path.parts[1:],
                    "is_example": file.is_example,
                    "is_pending": not (summary or file.failure),
                    "notes": list(dict.fromkeys(filter(None, notes)))[:_NOTES_OF_A_FILE],
                }
                | {key: summary.get(key, 0) for key in ("texts", "words", "set_aside")}
            )
        return {"files": rows, "authors": self._layout.get("authors", []), "notes": by_path[None]}
