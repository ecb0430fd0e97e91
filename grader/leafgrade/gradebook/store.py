"""The gradebook: all that is known of one assignment. Every other output is derived from it."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from leafgrade import settings
from leafgrade.errors import UserError
from leafgrade.gradebook.database import FILE_NAME, connect
from leafgrade.gradebook.decision import Decision
from leafgrade.intake.entry import Entry
from leafgrade.model import LabInfo, Result, Rules, SimilarGroup, Status
from leafgrade.tables.roster import Student

T = TypeVar("T")


class Assignment(msgspec.Struct, frozen=True):
    """What the last `grade` was given. Paths are absolute, and bytes because any name must fit."""

    lab: LabInfo
    rules: Rules
    result_key: str
    course: bytes | None = None
    roster_file: bytes | None = None
    sources: tuple[bytes, ...] = ()
    runs: int = 0
    made_up: bool = False


Marks = dict[str, tuple[Status, float | None]]


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def holds_gradebook(folder: str | Path) -> bool:
    return os.path.isfile(os.path.join(folder, FILE_NAME))


class Gradebook:
    """Each `save_` method commits, along with any sources added before it."""

    def __init__(self, out: Path, connection: sqlite3.Connection) -> None:
        self.out, self._db = out, connection
        self.last = self._fact("assignment", Assignment)  # None until the first run has saved

    @classmethod
    @contextmanager
    def open(cls, out: Path, create: bool = False) -> Iterator["Gradebook"]:
        """Holds the folder's lock until the block ends."""
        if create:
            try:
                out.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise UserError(
                    f"Cannot make the folder {out}: {error.strerror}. Choose another with --out."
                ) from error
        elif not holds_gradebook(out):
            raise _nothing_graded(out)
        with connect(out / FILE_NAME) as connection:
            book = cls(out, connection)
            if book.last is None and not create:
                raise _nothing_graded(out)
            yield book

    @property
    def assignment(self) -> Assignment:
        if self.last is None:
            raise _nothing_graded(self.out)
        return self.last

    @property
    def lab(self) -> LabInfo:
        return self.assignment.lab

    @property
    def course(self) -> Path | None:
        course = self.last and self.last.course
        return Path(os.fsdecode(course)) if course else None

    def read_settings(self) -> settings.Settings:
        return settings.read(self.out / settings.FILE_NAME, self.lab)

    def add_source(self, data: bytes) -> str:
        digest = digest_of(data)
        self._db.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", (digest, data))
        return digest

    def source(self, digest: str) -> bytes:
        row = self._db.execute("SELECT bytes FROM sources WHERE digest = ?", (digest,)).fetchone()
        if row is None:
            raise sqlite3.DatabaseError("a submission is missing from it")
        return bytes(row[0])

    def entries(self) -> list[Entry]:
        return self._records("SELECT json FROM entries ORDER BY rowid", Entry)

    def roster(self) -> list[Student]:
        return self._fact("roster", list[Student]) or []

    def save_class(
        self, assignment: Assignment, entries: list[Entry], roster: list[Student]
    ) -> None:
        self._set_fact("assignment", assignment)
        self._set_fact("roster", roster)
        self._db.execute("DELETE FROM entries")
        self._db.executemany("INSERT INTO entries VALUES (?)", ((_json(e),) for e in entries))
        self._db.commit()
        self.last = assignment

    def results(self) -> dict[str, Result]:
        """By digest: those that hold under the last run's key."""
        decode = msgspec.json.Decoder(Result).decode
        query = "SELECT digest, json FROM results WHERE key = ?"
        return {
            d: decode(text) for d, text in self._db.execute(query, (self.assignment.result_key,))
        }

    def save_result(self, digest: str, result: Result) -> None:
        row = (digest, self.assignment.result_key, _json(result))
        self._db.execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?)", row)
        self._db.commit()

    def decisions(self) -> list[Decision]:
        return self._records("SELECT json FROM decisions ORDER BY number", Decision)

    def save_decision(self, decision: Decision) -> None:
        self._db.execute("INSERT INTO decisions (json) VALUES (?)", (_json(decision),))
        self._db.commit()

    def similar(self) -> list[SimilarGroup]:
        return self._fact("similar", list[SimilarGroup]) or []

    def save_similar(self, groups: list[SimilarGroup]) -> None:
        self._set_fact("similar", groups)
        self._db.commit()

    def published_marks(self) -> Marks:
        return self._fact("marks", Marks) or {}

    def save_published_marks(self, marks: Marks) -> None:
        self._set_fact("marks", marks)
        self._db.commit()

    def outputs(self) -> set[tuple[str, str]]:
        """The path and digest of each file that we wrote, or were about to."""
        return set(self._db.execute("SELECT path, digest FROM outputs"))

    def save_outputs(
        self, add: Iterable[tuple[str, str]] = (), remove: Iterable[tuple[str, str]] = ()
    ) -> None:
        self._db.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", add)
        self._db.executemany("DELETE FROM outputs WHERE path = ? AND digest = ?", remove)
        self._db.commit()

    def _records(self, query: str, kind: type[T]) -> list[T]:
        decode = msgspec.json.Decoder(kind).decode
        return [decode(text) for (text,) in self._db.execute(query)]

    def _fact(self, name: str, kind: type[T]) -> T | None:
        row = self._db.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return msgspec.json.decode(row[0], type=kind) if row else None

    def _set_fact(self, name: str, value: Any) -> None:
        self._db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, _json(value)))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _nothing_graded(out: Path) -> UserError:
    return UserError(
        f"Nothing has been graded into {out}. Run `leafgrade grade SUBMISSIONS` first, or name "
        "the right output folder with --out."
    )
