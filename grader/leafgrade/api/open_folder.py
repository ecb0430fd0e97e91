"""An output folder that takes decisions: one from a command, or an afternoon's from the app."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.api.marks import ClassMarks, is_up_to_date, whole_class
from leafgrade.api.signature import now, staff_user
from leafgrade.errors import MachineFault
from leafgrade.gradebook.database import Busy
from leafgrade.gradebook.store import Gradebook
from leafgrade.model import Changes
from leafgrade.notes import Decision, Note
from leafgrade.similar_model import Look


class Decided(NamedTuple):
    decisions: list[Decision]  # as they were logged
    changes: Changes


class OpenFolder:
    """It holds no lock and no connection between calls, so any command can run beside it."""

    _book: Gradebook  # during a call
    _marks: ClassMarks

    def __init__(self, out: Path, puts_off_report: bool = False) -> None:
        """index.html is the one slow file. If it is put off, `write_report` writes it."""
        Gradebook.verify(out)
        self.out, self._puts_off_report = out, puts_off_report
        self._turn = threading.Lock()
        self._report_is_due = False
        self._edits_kept: list[Note] = []
        with Gradebook.beside_writers(out) as self._book, self._book.snapshot():
            self._load()

    @contextmanager
    def marks(self) -> Iterator[tuple[ClassMarks, list[Note]]]:
        """As they are now, with what staff should know of the writing of them."""
        with self._in_use():
            notices = [] if self._is_written() else self._publish().notices
            yield self._marks, list(dict.fromkeys(self._edits_kept + notices))

    def decide(self, checked: Callable[[ClassMarks], list[Decision]]) -> Decided:
        """Logs all that `checked` returns, or none if it raises. It sees the latest marks."""
        with self._in_use():
            while not self._book.save_decisions(decisions := self._numbered(checked)):
                self._refresh()
            self._marks.follow(decisions)
            return Decided(decisions, self._publish())

    def mark_pairs(
        self, pairs: Callable[[ClassMarks], list[tuple[str, str]]], as_seen: bool
    ) -> None:
        """Marks them as looked at, or takes the mark off. Each is a `pair_key`."""
        with self._in_use():
            keys, looks = pairs(self._marks), self._marks.similar.report.looks
            new = (Look(*key, staff_user(), now()) for key in keys if key not in looks)
            self._book.save_looks(add=new if as_seen else (), remove=() if as_seen else keys)
            self._marks.similar.read_looks(self._book)
            self._publish()

    def write_report(self) -> None:
        with self._in_use(), suppress(Busy):
            if self._report_is_due:
                self._publish_under_lock(with_report=True)
                self._report_is_due = False
                self._publish()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._turn, Gradebook.beside_writers(self.out) as self._book:
            self._refresh()
            yield

    def _is_written(self) -> bool:
        marks = self._marks
        return marks.is_published and marks.similar.is_written and is_up_to_date(self._book)

    def _numbered(self, checked: Callable[[ClassMarks], list[Decision]]) -> list[Decision]:
        numbered = enumerate(checked(self._marks), len(self._marks.log) + 1)
        return [replace(decision, number=number) for number, decision in numbered]

    def _load(self) -> None:
        book = self._book
        everyone = whole_class(book, book.read_settings(), lambda d: self._book.content(d))
        self._marks = ClassMarks(book, everyone)

    def _refresh(self, has_lock: bool = False) -> None:
        with self._book.snapshot():
            if self._is_stale(has_lock):
                self._load()
                return
            self._marks.similar.read_looks(self._book)
            if added := self._book.decisions(after=len(self._marks.log)):
                self._marks.follow(added)
            if self._book.assignment != self._marks.assignment and is_up_to_date(self._book):
                self._marks.take_as_published(self._book)

    def _is_stale(self, has_lock: bool) -> bool:
        stored, ours = self._book.assignment, self._marks.assignment
        if self._book.read_settings().digest != self._marks.settings.digest:
            return True
        if self._book.count_decisions() < len(self._marks.log):  # it is another gradebook now
            return True
        if is_up_to_date(self._book):  # then decisions are all that can be new, and we follow those
            return stored.revision != ours.revision
        is_unfinished = not stored.published_settings
        if has_lock:
            return stored != ours or is_unfinished
        # Halfway through a regrade few rows have a mark, so staff go on with those from before.
        is_regrade = is_unfinished and stored.runs > ours.runs
        return stored != ours and not is_regrade

    def _publish_under_lock(self, with_report: bool) -> Changes:
        with self._book.lock():
            self._refresh(has_lock=True)
            return self._marks.publish(self._book, with_report)

    def _publish(self) -> Changes:
        """Whoever holds the lock instead will write these marks: see `catch_up`."""
        changes = None
        try:
            while not self._is_written():
                published = self._publish_under_lock(with_report=not self._puts_off_report)
                self._report_is_due = self._puts_off_report
                self._edits_kept = published.notices or self._edits_kept
                changes = changes or published
            return changes or self._marks.changes()
        except Busy:
            notice = Note("logged-for-later")
        except MachineFault as fault:
            # Its own advice, to run the command again, would repeat the decision.
            notice = Note("not-written", text=str(fault).partition(". Check ")[0])
        return replace(self._marks.changes(), notices=[notice])
