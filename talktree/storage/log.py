"""A session's events, in one SQLite file."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import msgspec
from filelock import FileLock, Timeout

from talktree.core.errors import StorageError
from talktree.core.events import Entry, Event
from talktree.storage.disk import explained

FORMAT_VERSION = 2
LOG_NAME = "session.sqlite"
_APPLICATION_ID = int.from_bytes(b"tktr")
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    BEGIN;
    CREATE TABLE events (
        seq INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, event TEXT NOT NULL
    );
    CREATE INDEX events_by_kind ON events (kind, at);
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""
decode_event = msgspec.json.Decoder(Event).decode


class SessionInUseError(StorageError):
    """Another process is writing this session."""


class Log:
    """The one writer of a session. What `append` has returned from survives a killed process."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self._folder = folder
        self._lock = claim(folder)
        try:
            with explained(folder):
                self._db = _create(folder) if create else connect(folder)
                self._db.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;")
        except StorageError:
            self._lock.release()
            raise

    def append(self, entries: Sequence[Entry]) -> None:
        """All of them or none."""
        with explained(self._folder), self._db:
            self._insert(entries)

    def rewrite(self, entries: Sequence[Entry]) -> None:
        """Replace the log, leaving no byte of the old one in the file or its write-ahead log."""
        with explained(self._folder):
            with self._db:
                self._db.execute("DELETE FROM events")
                self._insert(entries)
            blocked, _, _ = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if blocked:
            raise StorageError("Another program is reading this session. Close it and erase again.")

    def close(self) -> None:
        self._db.close()
        self._lock.release()

    def _insert(self, entries: Sequence[Entry]) -> None:
        self._db.executemany(
            "INSERT INTO events VALUES (?, ?, ?, ?)",
            (
                (
                    each.seq,
                    each.at,
                    type(each.event).__name__,
                    msgspec.json.encode(each.event).decode(),
                )
                for each in entries
            ),
        )
        # An older format only has fewer kinds of event, so this is all of its migration.
        if self._db.execute("PRAGMA user_version").fetchone() != (FORMAT_VERSION,):
            self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def read_entries(folder: Path) -> list[Entry]:
    with explained(folder), closing(connect(folder)) as db:
        rows = db.execute("SELECT seq, at, event FROM events ORDER BY seq")
        return [Entry(seq, at, decode_event(event)) for seq, at, event in rows]


def claim(folder: Path) -> FileLock:
    """The right to write a session, which ends with the process that holds it."""
    lock = FileLock(folder / "writer.lock", blocking=False, thread_local=False)
    with explained(folder):
        try:
            lock.acquire()
        except Timeout:
            raise SessionInUseError("Another talktree has this session open.") from None
    return lock


def connect(folder: Path) -> sqlite3.Connection:
    # `as_uri` would give a Windows share's path a host name, which SQLite refuses.
    path = quote(os.fsencode(folder / LOG_NAME), safe="")
    db = sqlite3.connect(f"file:{path}?mode=rw", uri=True)
    try:
        (application,) = db.execute("PRAGMA application_id").fetchone()
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if application != _APPLICATION_ID:
            raise StorageError(f"{folder / LOG_NAME} is not a talktree session.")
        if version > FORMAT_VERSION:
            raise StorageError(f"{folder} was saved by a newer talktree. Upgrade to open it.")
    except Exception:
        db.close()
        raise
    return db


def _create(folder: Path) -> sqlite3.Connection:
    db = sqlite3.connect(folder / LOG_NAME)
    db.executescript(_SCHEMA)
    return db
