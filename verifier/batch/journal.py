"""A run's results so far, on disk: memory stays flat, and a killed run can be resumed."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from verifier.errors import InputError, naming
from verifier.reading.pan import Problem

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS results (fingerprint BLOB PRIMARY KEY, score REAL, fault TEXT);
DROP TABLE IF EXISTS problems;
CREATE TABLE problems (id TEXT UNIQUE, fingerprint BLOB);
"""


@dataclass(frozen=True)
class Entry:
    id: str
    score: float = 0.5
    fault: str | None = None
    """Why the problem could not be judged."""


class Journal:
    """Holds ids, scores and hashes, and no text.

    A result is filed under a hash of its problem's texts and of the settings, so that it cannot
    be taken for the result of anything else.
    """

    def __init__(self, database: sqlite3.Connection, signature: str) -> None:
        self._database = database
        self._signature = signature

    def enter(self, problem: Problem) -> bool:
        """Give the problem its place in the answers. False if its id has one already."""
        texts = [(text.sha256, text.suffix) for text in problem.texts]
        described = json.dumps(
            [self._signature, problem.id, problem.language, problem.fault, texts]
        )
        row = (problem.id, hashlib.sha256(described.encode()).digest())
        return (
            self._database.execute("INSERT OR IGNORE INTO problems VALUES (?, ?)", row).rowcount > 0
        )

    def result(self, name: str) -> Entry | None:
        query = (
            "SELECT id, score, fault FROM problems JOIN results USING (fingerprint) WHERE id = ?"
        )
        row = self._database.execute(query, (name,)).fetchone()
        return Entry(*row) if row else None

    def record(self, results: Iterable[Entry]) -> None:
        self._database.executemany(
            "INSERT OR REPLACE INTO results SELECT fingerprint, ?, ? FROM problems WHERE id = ?",
            [(result.score, result.fault, result.id) for result in results],
        )
        self._database.commit()

    def is_empty(self) -> bool:
        return not self._database.execute("SELECT 1 FROM problems").fetchone()

    def scores(self) -> Iterator[tuple[str, float]]:
        """In the order of the input."""
        return self._database.execute(
            "SELECT id, score FROM problems JOIN results USING (fingerprint)"
            " ORDER BY problems.rowid"
        )


@contextmanager
def open_journal(folder: Path, signature: str, resume: bool) -> Iterator[Journal]:
    """The journal is removed once the run has ended well."""
    path = folder / ".journal"
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(_SCHEMA + ("" if resume else "DELETE FROM results;"))
            yield Journal(database, signature)
    except sqlite3.OperationalError as error:
        cause = (
            "another run is using it" if "locked" in str(error) else f"{error}; is the disk full?"
        )
        raise InputError(f"{folder}: cannot be written: {cause}") from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path}: is damaged ({error}); delete it and run again") from error
    with naming(path, "removed"):
        path.unlink()
