"""The gradebook: all that is known of one assignment. Every other output is derived from it."""

import os
import secrets
import sqlite3
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from leafgrade import settings
from leafgrade.errors import UserError
from leafgrade.gradebook import database
from leafgrade.gradebook.table import SqlTable, as_record
from leafgrade.hint_model import Hints
from leafgrade.intake.file import File, digest_of
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.submissions import Submission
from leafgrade.model import Interpreter, LabInfo, Result, Row, Rules, Sandbox, Student
from leafgrade.notes import Decision
from leafgrade.runtime.student_code import StudentCode
from leafgrade.similar_model import Comparison, Look, SimilarGroup

_COMMIT_SECONDS = 0.2
_ARRIVING = "CREATE TEMP TABLE IF NOT EXISTS arriving (digest TEXT PRIMARY KEY, bytes BLOB)"


class Assignment(Struct, frozen=True):
    """What the last `grade` was given. Paths are absolute, and bytes because any name must fit."""

    lab: LabInfo
    rules: Rules
    result_key: str
    course: bytes | None = None
    roster_file: bytes | None = None
    downloads: tuple[bytes, ...] = ()
    left_out: tuple[str, ...] = ()  # those that hold solutions, but may now be another week's
    runs: int = 0
    made_up: bool = False
    # The digest of the settings under which the marks were written; empty from the start of a
    # `grade`, a migration or a full rewrite until its end.
    published_settings: str = ""
    published_decisions: int = 0  # how many of them the marks follow
    revision: str = ""  # new whenever more than decisions has changed; for copies in memory
    sandbox: Sandbox = Sandbox("native")
    wasm_was_asked: bool = False
    pythons: tuple[Interpreter, ...] = ()  # for files that need other versions


def holds_gradebook(folder: str | Path) -> bool:
    return os.path.isfile(os.path.join(folder, database.FILE_NAME))


class Gradebook:
    """Each `save_` method commits."""

    def __init__(self, out: Path, connection: sqlite3.Connection) -> None:
        self.out, self._db = out, connection
        self._tables: dict[str, SqlTable] = {}
        self._read_assignment()

    @classmethod
    @contextmanager
    def read(cls, out: Path) -> Iterator["Gradebook"]:
        if not holds_gradebook(out):
            raise _nothing_graded(out)
        try:
            with database.reading(out / database.FILE_NAME) as connection:
                yield cls(out, connection)
        except database.OlderFormat:
            with cls.write(out) as book:
                yield book

    @classmethod
    @contextmanager
    def write(cls, out: Path, create: bool = False, wait: bool = True) -> Iterator["Gradebook"]:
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
        path = out / database.FILE_NAME
        with database.writing(
            path, lambda connection: cls(out, connection)._verify(), wait
        ) as connection:
            yield cls(out, connection)

    @classmethod
    @contextmanager
    def beside_writers(cls, out: Path) -> Iterator["Gradebook"]:
        """For one that has been verified. Anyone may log a decision; all else takes `lock`."""
        if not holds_gradebook(out):
            raise _nothing_graded(out)
        with database.deciding(out / database.FILE_NAME) as connection:
            yield cls(out, connection)

    @classmethod
    def verify(cls, out: Path) -> None:
        with cls.read(out) as book:
            database.check_integrity(book._db)
            book._verify()

    def lock(self) -> AbstractContextManager[None]:
        """Raises `Busy` at once if another command has it."""
        return database.lock(self.out / database.FILE_NAME, wait=False)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """What is read in the block is of one moment."""
        with self._db:
            self._db.execute("BEGIN")
            self._read_assignment()
            yield

    def _read_assignment(self) -> None:
        # None until the first run has saved.
        self.last = next(iter(self._table("assignment").read(Assignment)), None)
        self.__dict__.pop("_results", None)

    def _verify(self) -> None:
        for digest, content in self._db.execute("SELECT digest, bytes FROM contents"):
            if not isinstance(content, bytes) or digest_of(content) != digest:
                raise sqlite3.DatabaseError("a submission in it has changed")
        for read in (
            self.files,
            self.roster,
            self.decisions,
            self.similar,
            self.comparison,
            self.looks,
            self.rows,
            self.outputs,
        ):
            read()

    def _table(self, name: str) -> SqlTable:
        if name not in self._tables:
            self._tables[name] = SqlTable(self._db, name)
        return self._tables[name]

    # The assignment

    @property
    def assignment(self) -> Assignment:
        if self.last is None:
            raise _nothing_graded(self.out)
        return self.last

    @property
    def next_run(self) -> int:
        return self.last.runs + 1 if self.last else 1

    @property
    def lab(self) -> LabInfo:
        return self.assignment.lab

    @property
    def course(self) -> Path | None:
        course = self.last and self.last.course
        return Path(os.fsdecode(course)) if course else None

    def read_settings(self) -> settings.Settings:
        return settings.read(self.out / settings.FILE_NAME, self.lab)

    def _save_assignment(self, assignment: Assignment, is_revision: bool = True) -> None:
        if is_revision:
            assignment = replace(assignment, revision=secrets.token_hex(8))
        self._table("assignment").make_equal_to([assignment])
        self._db.commit()
        self.last = assignment

    # What was handed in

    def add_content(self, data: bytes) -> str:
        """It waits in a table of this connection alone, and so holds up no decision."""
        digest = digest_of(data)
        self._db.execute(_ARRIVING)
        self._db.execute("INSERT OR IGNORE INTO arriving VALUES (?, ?)", (digest, data))
        return digest

    def save_contents(self) -> None:
        self._db.commit()
        self._db.execute(_ARRIVING)
        self._db.execute("INSERT OR IGNORE INTO contents SELECT * FROM arriving")
        self._db.execute("DROP TABLE arriving")
        self._db.commit()

    def content(self, digest: str) -> bytes:
        row = self._db.execute("SELECT bytes FROM contents WHERE digest = ?", (digest,)).fetchone()
        if row is None:
            raise sqlite3.DatabaseError("a submission is missing from it")
        return bytes(row[0])

    def code(self, submission: str) -> StudentCode:
        """A submission with no helpers has the digest of its one file, and needs no listing."""
        query = "SELECT name, content FROM submission_files WHERE submission = ?"
        digests = dict(self._db.execute(query, (submission,)))
        solution = self.content(digests.pop("", submission))
        return StudentCode.of(solution, {name: self.content(d) for name, d in digests.items()})

    def files(self) -> list[File]:
        return self._table("files").read(File)

    def roster(self) -> list[Student]:
        return self._table("roster").read(Student)

    def save_class(self, assignment: Assignment, files: list[File], roster: list[Student]) -> None:
        self.save_contents()
        self._table("files").make_equal_to(files)
        self._table("roster").make_equal_to(roster)
        self._save_assignment(assignment)

    def save_submissions(
        self, hand_ins: Iterable[HandIn], in_place_of: Iterable[HandIn] | None
    ) -> None:
        """With None, in place of all that are there."""
        owned = [(h.owner.srn, submission) for h in hand_ins for submission in h.submissions]
        rows = ({"srn": srn, "digest": s.digest, "file": s.file.id} for srn, s in owned)
        if in_place_of is None:
            self._table("submissions").make_equal_to(rows)
        else:
            srns = [(hand_in.owner.srn,) for hand_in in in_place_of]
            self._db.executemany("DELETE FROM submissions WHERE srn = ?", srns)
            for row in rows:
                self._table("submissions").put(row)
        self.save_helpers(submission for _, submission in owned)

    def save_helpers(self, submissions: Iterable[Submission]) -> None:
        files = [(s.digest, *file) for s in submissions if s.helpers for file in s.contents.items()]
        self._db.executemany("INSERT OR IGNORE INTO submission_files VALUES (?, ?, ?)", files)
        self._db.commit()

    # What the sandbox found

    @cached_property
    def _results(self) -> dict[str, tuple[str, Result]]:
        stored = self._table("results").fields()
        results = {row["submission"]: (row["key"], as_record(row, Result)) for row in stored}
        for row in self._table("hints").fields():
            key, result = results.get(row["submission"], ("", Result()))
            if key == row["key"]:
                results[row["submission"]] = key, result.with_hints(as_record(row, Hints))
        return results

    def results(self) -> dict[str, Result]:
        """By submission: those that hold under the last run's key."""
        current = self.assignment.result_key
        return {digest: result for digest, (key, result) in self._results.items() if key == current}

    def save_results(self, results: Iterable[tuple[str, Result]]) -> None:
        """As they arrive, so that a kill loses only the last moment's."""
        batch, committed = [], 0.0
        for arrived in results:
            # Gathered in memory, as an open transaction would hold up a decision.
            batch.append(arrived)
            if time.monotonic() > committed + _COMMIT_SECONDS:
                self._save_batch(batch)
                batch, committed = [], time.monotonic()
        self._save_batch(batch)

    def _save_batch(self, results: list[tuple[str, Result]]) -> None:
        key = self.assignment.result_key
        for submission, result in results:
            self._results[submission] = key, result
            self._table("results").put(result, submission=submission, key=key)
            self._db.execute("DELETE FROM hints WHERE submission = ?", (submission,))
        self._db.commit()

    def save_hints(self, submission: str, hints: Hints, key: str) -> None:
        """It needs no lock. They reach the output files at the next full rewrite."""
        self._table("hints").put(hints, submission=submission, key=key)
        self._db.commit()

    # Similar files

    def similar(self) -> list[SimilarGroup]:
        return self._table("similar_groups").read(SimilarGroup)

    def comparison(self) -> Comparison | None:
        return next(iter(self._table("comparison").read(Comparison)), None)

    def save_similar(self, groups: list[SimilarGroup], comparison: Comparison) -> None:
        self._db.execute("DELETE FROM similar_groups")
        self._table("similar_groups").make_equal_to(groups)
        self._table("comparison").make_equal_to([comparison])
        self._save_assignment(self.assignment)

    def looks(self) -> dict[tuple[str, str], Look]:
        return {(look.one, look.other): look for look in self._table("looks").read(Look)}

    def save_looks(self, add: Iterable[Look], remove: Iterable[tuple[str, str]]) -> None:
        """It needs no lock."""
        self._db.executemany("DELETE FROM looks WHERE one = ? AND other = ?", remove)
        for look in add:
            self._table("looks").put(look)
        self._db.commit()

    # What staff decided

    def decisions(self, after: int = 0) -> list[Decision]:
        stored = self._table("decisions").read(Decision, after)
        query = "SELECT decision, comment FROM comments WHERE decision > ?"
        comments = dict(self._db.execute(query, (after,)))
        return [replace(d, comment=comments.get(d.number, "")) for d in stored]

    def count_decisions(self) -> int:
        return self._db.execute("SELECT max(number) FROM decisions").fetchone()[0] or 0

    def save_decisions(self, decisions: list[Decision]) -> bool:
        """All of them; or none, if another command has taken their numbers meanwhile."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if decisions and decisions[0].number != self.count_decisions() + 1:
                return False
            for decision in decisions:
                self._table("decisions").put(decision)
                if decision.comment:
                    self._table("comments").put(decision, decision=decision.number)
        return True

    # What follows from it all

    def rows(self) -> list[Row]:
        """As they were last written to marks.csv."""
        students = {fields["srn"]: fields for fields in self._table("students").fields()}
        scores: dict[str, dict[str, float]] = defaultdict(dict)
        for srn, item, score in self._db.execute("SELECT srn, item, score FROM item_scores"):
            scores[srn][item] = score
        results, rows = self._results, []
        for fields in self._table("marks").fields():
            row = as_record(students.get(fields["srn"], {}) | fields, Row)
            result = results[row.digest][1] if row.digest in results and scores[row.srn] else None
            rows.append(replace(row, topic_scores=scores[row.srn], result=result))
        return sorted(rows, key=lambda row: row.srn.upper())

    def save_that_marks_are_outdated(self) -> None:
        self._save_assignment(replace(self.assignment, published_settings=""))

    def save_rows(
        self, changed: list[Row], gone: Collection[str], settings_digest: str, decisions: int
    ) -> None:
        srns = [(srn,) for srn in [*gone, *(row.srn for row in changed)]]
        for table in ("item_scores", "marks", "students"):
            self._db.executemany(f"DELETE FROM {table} WHERE srn = ?", srns)
        for row in changed:
            for table in ("students", "marks"):
                self._table(table).put(row)
        scores = [(row.srn, *item) for row in changed for item in row.topic_scores.items()]
        self._db.executemany("INSERT INTO item_scores VALUES (?, ?, ?)", scores)
        last = self.assignment
        now = replace(last, published_settings=settings_digest, published_decisions=decisions)
        self._save_assignment(now, is_revision=last.published_settings != settings_digest)

    def outputs(self) -> set[tuple[str, str]]:
        """The path and digest of each file that we wrote, or were about to."""
        return set(self._db.execute("SELECT path, digest FROM outputs"))

    def outputs_at(self, paths: Iterable[str]) -> set[tuple[str, str]]:
        query = "SELECT path, digest FROM outputs WHERE path = ?"
        return {version for path in paths for version in self._db.execute(query, (path,))}

    def save_outputs(
        self, add: Iterable[tuple[str, str]] = (), remove: Iterable[tuple[str, str]] = ()
    ) -> None:
        self._db.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", add)
        self._db.executemany("DELETE FROM outputs WHERE path = ? AND digest = ?", remove)
        self._db.commit()


def _nothing_graded(out: Path) -> UserError:
    return UserError(
        f"Nothing has been graded into {out}. Grade the submissions into it first, or name "
        "the right output folder with --out."
    )
