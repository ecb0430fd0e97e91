"""Opens the gradebook's SQLite file: its lock, its migrations and its failures."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from leafgrade.errors import MachineFault, UserError

FILE_NAME = "gradebook.sqlite"
FORMAT_VERSION = 7
_MIGRATIONS = Path(__file__).with_name("migrations")
_LOCK_NAME = "gradebook.lock"
_LOCK_SECONDS = 3  # enough for another person's decision to reach the marks
_MACHINE_ERRORS = ("disk is full", "disk I/O", "unable to open", "readonly", "locked")


class Busy(UserError):
    """Another command is writing."""


class OlderFormat(Exception):
    """Only a writer can migrate it."""


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One unchanging view, which no writer can hold up."""
    with _explaining_failures(path), closing(_connect(path, for_writing=False)) as connection:
        connection.execute("BEGIN")
        if _version(connection, path) < FORMAT_VERSION:
            raise OlderFormat
        yield connection


@contextmanager
def writing(
    path: Path, verify: Callable[[sqlite3.Connection], None], wait: bool
) -> Iterator[sqlite3.Connection]:
    """For one writer at a time. Nothing is written until all that is there has been read."""
    with _explaining_failures(path), lock(path, wait):
        with closing(_connect(path, for_writing=False)) as connection:
            version = _version(connection, path)
            check_integrity(connection)
            if version == FORMAT_VERSION:
                verify(connection)
        with closing(_connect(path, for_writing=True)) as connection:
            if version < FORMAT_VERSION:
                _migrate(connection, version)
                verify(connection)
                connection.commit()
            # Readers then never wait, and a commit costs microseconds yet survives a kill.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            yield connection


@contextmanager
def deciding(path: Path) -> Iterator[sqlite3.Connection]:
    """A writable connection that takes no lock. The caller has verified the file."""
    with _explaining_failures(path), closing(_connect(path, for_writing=True)) as connection:
        if _version(connection, path) < FORMAT_VERSION:
            raise UserError(f"{path} was replaced by an older one. Run this command again.")
        connection.execute("PRAGMA synchronous = NORMAL")
        yield connection


def check_integrity(connection: sqlite3.Connection) -> None:
    (problem,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if problem != "ok":
        raise sqlite3.DatabaseError(problem.splitlines()[-1])


def _connect(path: Path, for_writing: bool) -> sqlite3.Connection:
    # On closing, SQLite would copy a crashed writer's log into the file, even a damaged one.
    keeps_the_log = not for_writing and Path(f"{path}-wal").exists()
    mode = "ro" if keeps_the_log else "rwc"
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True, timeout=30)


@contextmanager
def lock(gradebook: Path, wait: bool) -> Iterator[None]:
    """An empty database serves: it locks on every system, and a kill frees it."""
    path = gradebook.with_name(_LOCK_NAME)
    with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS if wait else 0)) as connection:
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE;")
        except sqlite3.OperationalError as error:
            if "locked" not in str(error):
                raise
            raise Busy(
                f"Another leafgrade command is writing to {path.parent}. Run this one when it has "
                "finished."
            ) from None
        yield


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} has format version {version}, from a newer leafgrade; this one reads up to "
            f"version {FORMAT_VERSION}. Upgrade leafgrade, or choose another folder with --out."
        )
    if version <= 0 and (version or connection.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise sqlite3.DatabaseError("it is some other database")
    return version


def _migrate(connection: sqlite3.Connection, version: int) -> None:
    """In one transaction, left open. After a kill, the file is whole in its old format."""
    numbers = range(version + 1, FORMAT_VERSION + 1)
    steps = "".join((_MIGRATIONS / f"{number}.sql").read_text("utf-8") for number in numbers)
    connection.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {FORMAT_VERSION};")


@contextmanager
def _explaining_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        if any(words in str(error) for words in _MACHINE_ERRORS):
            raise MachineFault(
                f"Cannot write {path}: {error}. Check that the disk has room and that you may "
                "write there, then run the same command again. What was graded so far is kept."
            ) from error
        raise UserError(
            f"{path} is damaged or is not a gradebook ({str(error)[:100]}). Restore it from a "
            "backup, or grade the downloads again into another folder with --out. Any overrides "
            "are in overrides.log."
        ) from error
