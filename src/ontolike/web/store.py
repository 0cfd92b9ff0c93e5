"""The one SQLite file of a workbench."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from ontolike.errors import FileError

APPLICATION = int.from_bytes(b"OnLi")

# The statements that lead to each version of the schema. A released entry never changes; a new one is appended.
_VERSIONS = [
    """
    CREATE TABLE surveys (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL UNIQUE,
        created TEXT NOT NULL,
        open INTEGER NOT NULL DEFAULT 1,
        questionnaire TEXT NOT NULL
    );
    CREATE TABLE respondents (
        survey INTEGER NOT NULL REFERENCES surveys ON DELETE CASCADE,
        number INTEGER NOT NULL,
        secret TEXT NOT NULL UNIQUE,
        about TEXT,
        PRIMARY KEY (survey, number)
    );
    CREATE TABLE answers (
        survey INTEGER NOT NULL,
        respondent INTEGER NOT NULL,
        position INTEGER NOT NULL,
        rating INTEGER NOT NULL,
        basis TEXT,
        comment TEXT NOT NULL,
        time TEXT NOT NULL,
        PRIMARY KEY (survey, respondent, position),
        FOREIGN KEY (survey, respondent) REFERENCES respondents ON DELETE CASCADE
    ) WITHOUT ROWID;
    CREATE TABLE results (
        survey INTEGER NOT NULL REFERENCES surveys ON DELETE CASCADE,
        kind TEXT NOT NULL,
        time TEXT NOT NULL,
        ratings INTEGER NOT NULL,
        content TEXT NOT NULL,
        PRIMARY KEY (survey, kind)
    );
    CREATE TABLE own_ratings (
        a TEXT NOT NULL,
        b TEXT NOT NULL,
        rating INTEGER NOT NULL,
        time TEXT NOT NULL,
        PRIMARY KEY (a, b)
    );
    CREATE TABLE proposals (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,
        definition TEXT NOT NULL,
        sense INTEGER NOT NULL,
        proposal TEXT NOT NULL,
        UNIQUE (label, definition, sense)
    );
    CREATE TABLE decisions (
        turn INTEGER PRIMARY KEY AUTOINCREMENT,
        proposal INTEGER NOT NULL UNIQUE REFERENCES proposals ON DELETE CASCADE,
        action TEXT NOT NULL,
        target TEXT,
        relation TEXT,
        rank INTEGER,
        seconds REAL,
        time TEXT NOT NULL
    )
    """
]


class Store:
    """With SQLite's rollback journal, unlike its write-ahead log, whatever was committed is in the file itself."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.RLock()
        try:
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # answers are for the owner's eyes
            self._db = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
            self._db.row_factory = sqlite3.Row
            for setting in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                self._db.execute(f"PRAGMA {setting}")
            self._upgrade()
        except (OSError, sqlite3.Error) as error:
            fault = getattr(error, "strerror", None) or error
            raise FileError(f"Cannot open the database {path}: {fault}. Name another with --database.") from None

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        """Run one statement. What it changes is on the disk when this returns, unless a transaction is open."""
        with self._lock:
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _upgrade(self) -> None:
        with self.transaction():
            version, application = (self.rows(f"PRAGMA {name}")[0][0] for name in ("user_version", "application_id"))
            if application != APPLICATION and (version or self.rows("SELECT 1 FROM sqlite_master")):
                raise FileError(f"{self.path} is another program's database. Name a new file with --database.")
            if version > len(_VERSIONS):
                raise FileError(f"{self.path} was written by a later release of ontolike. Upgrade to open it.")
            for number, statements in enumerate(_VERSIONS[version:], version + 1):
                marks = [f"PRAGMA user_version = {number}", f"PRAGMA application_id = {APPLICATION}"]
                for statement in [*statements.split(";"), *marks]:
                    self.rows(statement)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
