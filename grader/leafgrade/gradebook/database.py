"""Opens the gradebook's SQLite file: its schema, its lock and its failures."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from leafgrade.errors import MachineFault, UserError

FILE_NAME = "gradebook.sqlite"
FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE sources (digest TEXT PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE entries (json TEXT NOT NULL);
CREATE TABLE results (digest TEXT PRIMARY KEY, key TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE decisions (number INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE outputs (path TEXT, digest TEXT, PRIMARY KEY (path, digest)) WITHOUT ROWID;
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_LOCK_TRIES = 10


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that no other process can share. The system frees it if this one is killed."""
    try:
        with closing(_locked(path)) as connection:
            _prepare(connection, path)
            yield connection
    except sqlite3.OperationalError as error:
        if "no such" in str(error):
            raise _damaged(path, error) from error
        raise MachineFault(
            f"Cannot write {path}: {error}. Check that the disk has room and that you may write "
            "there, then run the same command again. What was graded so far is kept."
        ) from error
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise _damaged(path, error) from error


def _locked(path: Path) -> sqlite3.Connection:
    for _ in range(_LOCK_TRIES):
        connection = sqlite3.connect(path, timeout=0)
        try:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
        except sqlite3.Error as error:
            connection.close()
            if "locked" not in str(error):
                raise
            time.sleep(0.05 + os.getpid() % 16 / 1000)  # unequal, so that one of two starters wins
        else:
            return connection
    raise UserError(
        f"Another leafgrade command is using {path.parent}. Run this one when it has finished."
    )


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} has format version {version}, from a newer leafgrade; this one reads version "
            f"{FORMAT_VERSION}. Upgrade leafgrade, or choose another folder with --out."
        )
    if version == 0 and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise _damaged(path, "it is some other database")
    # A commit then costs microseconds, and still survives the process being killed.
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
    if version == 0:
        connection.executescript(_SCHEMA)


def _damaged(path: Path, cause: object) -> UserError:
    return UserError(
        f"{path} is damaged or is not a gradebook ({cause}). Restore it from a backup, or grade "
        "the downloads again into another folder with --out. Any overrides are in overrides.log."
    )
