"""Works out every row, stores those that changed, and writes the output folder's files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from leafgrade.api.similar_state import SimilarState
from leafgrade.errors import UserError
from leafgrade.gradebook.database import Busy
from leafgrade.gradebook.outputs import is_edited, remove_outputs, write_outputs
from leafgrade.gradebook.store import Gradebook
from leafgrade.gradebook.whole_class import Rows, WholeClass
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.members import storable
from leafgrade.intake.submissions import ContentOf
from leafgrade.model import Changes, Row, Standings
from leafgrade.notes import Decision, Note
from leafgrade.reports.files import OutputFiles, class_report, feedback_paths
from leafgrade.reports.findings import NO_CODE
from leafgrade.runtime.student_code import StudentCode
from leafgrade.settings import Settings


def whole_class(
    book: Gradebook, settings: Settings, content_of: ContentOf | None = None
) -> WholeClass:
    content_of = content_of or book.content
    return WholeClass(book.lab, settings, content_of, book.files(), book.roster(), book.decisions())


class ClassMarks:
    """A class in memory. After the first `publish`, a decision costs only the rows it moves."""

    def __init__(self, book: Gradebook, everyone: WholeClass) -> None:
        self.everyone, self.settings = everyone, everyone.settings
        self.assignment = book.assignment
        # After an edit to the tolerance, say, no stored result holds until `grade` has run.
        self.results = book.results() if self.settings.rules == book.assignment.rules else {}
        self._rows = Rows(everyone, self.results, book.assignment.left_out)
        self.similar, self._files = SimilarState(book), OutputFiles()
        self.standings = _standings(book, self.settings, [])
        self._stored = {row.srn: row for row in book.rows()}
        self._stored_hand_ins: dict[str, HandIn] | None = None
        self._rewrites_all = not is_up_to_date(book)
        self.follow(book.decisions(after=len(self.log)))  # such as those made during a `grade`

    @classmethod
    def of(cls, book: Gradebook) -> "ClassMarks":
        return cls(book, whole_class(book, book.read_settings()))

    @property
    def log(self) -> list[Decision]:
        return self.everyone.log

    @property
    def in_force(self) -> dict[int, Decision]:
        return self.everyone.in_force

    def follow(self, decisions: list[Decision]) -> None:
        """Takes in those that have been added to the log."""
        self.everyone.follow(decisions)
        rows, ignored = self._rows.now()
        self.rows = {row.srn.upper(): row for row in rows}
        self.standings = replace(self.standings, rows=rows, ignored=ignored)
        self._follow_similar()

    def read_similar(self, book: Gradebook) -> None:
        """Takes in the groups that have just been saved."""
        self.similar = SimilarState(book)
        self._follow_similar()

    def _follow_similar(self) -> None:
        groups = self.similar.follow(self.standings, self.everyone)
        self.standings, self.is_published = replace(self.standings, similar=groups), False

    def code_of(self, row: Row, digest: str) -> StudentCode:
        """Of one of the row's submissions."""
        own = self.everyone.hand_ins[row.srn.upper()].submissions
        found = next((submission for submission in own if submission.digest == digest), None)
        return self.everyone.code_of(found) if found and digest else NO_CODE

    def gain(self, row: Row, raw_score: float) -> float:
        """How much higher the row's mark would be if its file had earned this, late as it is."""
        hand_in = self.everyone.hand_ins[row.srn.upper()]
        file = hand_in.solution_of(row.digest, row.file)
        assert file
        penalty = self.everyone.choice(hand_in, {}).deadline.penalty(file, raw_score)
        return round(raw_score - penalty - (row.raw_score or 0) + row.penalty, 2)

    def teammates(self, row: Row) -> list[Row]:
        team = map(str.upper, self.everyone.hand_ins[row.srn.upper()].owner.team)
        return [self.rows[srn] for srn in team if srn in self.rows and srn != row.srn.upper()]

    def changes(self) -> Changes:
        """Against the marks as they were last written."""
        pairs = ((row, self.rows.get(srn.upper())) for srn, row in self._stored.items())
        return Changes(self.standings, [(a, b) for a, b in pairs if _has_moved(a, b)])

    def publish(self, book: Gradebook, with_report: bool = True) -> Changes:
        """The caller holds the folder's lock."""
        changes, rows = self.changes(), self.standings.rows
        changed = [row for row in rows if _differs(self._stored.get(row.srn), row)]
        gone = self._stored.keys() - {row.srn for row in rows}
        self._save_submissions(book)

        if book.assignment.published_settings not in ("", self.settings.digest):
            # If we are killed and the old settings are put back, the files must still look stale.
            book.save_that_marks_are_outdated()
        rewrites_all, self._rewrites_all = self._rewrites_all, True  # until all is written
        files = self._files.of(self.standings, rows if rewrites_all else changed, book.code)
        edited = write_outputs(book, files) + write_outputs(book, self._files.log(self.log))
        if rewrites_all or gone:
            self._remove_old_feedback(book, None if rewrites_all else gone)
        self.similar.read_looks(book)
        edited += write_outputs(book, self.similar.files_due())
        self.similar.take_as_written()
        if with_report:
            report = class_report(self.standings, book.code, self.similar.report)
            edited += write_outputs(book, [report])
        if changed or gone or not is_up_to_date(book):
            book.save_rows(changed, gone, self.settings.digest, len(self.log))
        self.take_as_published(book)
        notices = [Note("edit-kept", str(book.out / path), text=name) for path, name in edited]
        return replace(changes, notices=notices)

    def take_as_published(self, book: Gradebook) -> None:
        """Records that the rows in memory are on disk, whichever command wrote them."""
        self._stored = {row.srn: row for row in self.standings.rows}
        self._stored_hand_ins = self.everyone.hand_ins
        self.assignment, self._rewrites_all, self.is_published = book.assignment, False, True

    def _save_submissions(self, book: Gradebook) -> None:
        before, now = self._stored_hand_ins, self.everyone.hand_ins
        if before is None:
            book.save_submissions(now.values(), in_place_of=None)
        else:
            book.save_submissions(_not_in(before, now), in_place_of=_not_in(now, before))

    def _remove_old_feedback(self, book: Gradebook, gone: Iterable[str] | None) -> None:
        if gone is None:
            old = {version for version in book.outputs() if version[0].startswith("feedback/")}
        else:
            old = book.outputs_at(path for srn in gone for path in feedback_paths(srn))
        current = {path for row in self.standings.rows for path in feedback_paths(row.srn)}
        remove_outputs(book, old, current)


def _not_in(others: dict[str, HandIn], hand_ins: dict[str, HandIn]) -> list[HandIn]:
    return [hand_in for key, hand_in in hand_ins.items() if others.get(key) is not hand_in]


def _differs(before: Row | None, now: Row) -> bool:
    return before is not now and before != now


def _has_moved(before: Row, now: Row | None) -> bool:
    return not now or before.score != now.score or before.status != now.status


def _standings(book: Gradebook, settings: Settings, rows: list[Row]) -> Standings:
    standings = Standings(book.lab, settings.points, rows, made_up=book.assignment.made_up)
    return replace(standings, rubric=settings.rubric, out=storable(os.path.abspath(book.out)))


def is_up_to_date(book: Gradebook) -> bool:
    """Not so after an edit to the settings, a migration, or a command that did not finish."""
    written = book.assignment.published_settings, book.assignment.published_decisions
    return written == (book.read_settings().digest, book.count_decisions())


def catch_up(out: Path) -> Changes | None:
    """Writes marks that are out of date, unless another command holds the lock.

    Whoever lets go of the lock calls this, so a decision logged meanwhile is never left out.
    """
    changes = None
    with suppress(Busy):
        while True:
            with Gradebook.read(out) as book:
                if is_up_to_date(book):
                    break
            with Gradebook.write(out, wait=False) as book:
                changes = ClassMarks.of(book).publish(book)
    return changes


def caught_up(out: Path, changes: Changes) -> Changes:
    """A command's own changes, joined with those of `catch_up`."""
    if not (later := catch_up(out)):
        return changes
    moved, notices = changes.moved + later.moved, changes.notices + later.notices
    return replace(later, moved=moved, notices=notices)


@contextmanager
def current_marks(out: Path) -> Iterator[tuple[Gradebook, Changes]]:
    """The gradebook with its marks. While another command writes, those from before it began."""
    changes = catch_up(out)
    with Gradebook.read(out) as book:
        rows, notices = book.rows(), changes.notices if changes else []
        if not is_up_to_date(book):
            if not any(row.max_score for row in rows):
                raise UserError(f"{out} has no marks yet. Run this when `grade` has finished.")
            rows, notices = list(_without_outdated_marks(rows, book)), [Note("being-graded")]
        elif is_edited(book, "marks.csv"):
            notices = [*notices, Note("edit-not-used", str(out / "marks.csv"))]
        standings = _standings(book, book.read_settings(), rows)
        yield book, Changes(standings, changes.moved if changes else [], notices)


def _without_outdated_marks(rows: list[Row], book: Gradebook) -> Iterator[Row]:
    waiting = book.decisions(after=book.assignment.published_decisions)
    named = {srn.upper() for decision in waiting for srn in (decision.srn, *decision.owners)}
    for row in rows:
        if row.srn.upper() in named:
            row = replace(row, status="needs-review", score=None, subtotal=None)
            row = replace(row, notes=(Note("decision-waits"),))
        yield row
