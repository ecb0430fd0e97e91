"""Works out every row, stores those that changed, and writes the output folder's files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from leafgrade.errors import UserError
from leafgrade.gradebook.database import Busy
from leafgrade.gradebook.outputs import write_outputs
from leafgrade.gradebook.store import Gradebook
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.model import Changes, Standings
from leafgrade.notes import Note
from leafgrade.reports.files import feedback_paths, output_files
from leafgrade.reports.notes import overrides_log
from leafgrade.reports.similar import still_true
from leafgrade.settings import Settings


def whole_class(book: Gradebook, settings: Settings) -> WholeClass:
    return WholeClass(
        book.lab, settings, book.content, book.files(), book.roster(), book.decisions()
    )


def update_marks(book: Gradebook, everyone: WholeClass, rewrite_all: bool) -> Changes:
    """Unless `rewrite_all`, only the rows that have changed get new feedback."""
    settings = everyone.settings
    # After an edit to the tolerance, say, no stored result holds until `grade` has run.
    results = book.results() if settings.rules == book.assignment.rules else {}
    rows, ignored = everyone.rows(results, book.assignment.left_out)
    similar = list(still_true(book.similar(), rows))
    standings = Standings(
        book.lab, settings.points, rows, ignored, similar, book.assignment.made_up
    )
    before, now = {row.srn: row for row in book.rows()}, {row.srn: row for row in rows}
    changed = {row.srn: row for row in rows if before.get(row.srn) != row}
    rewritten = now if rewrite_all else changed

    book.save_submissions(everyone.hand_ins.values())
    log = overrides_log(book.decisions())
    files = output_files(standings, rewritten.values(), book.code)
    unchanged = {path for srn in now.keys() - rewritten for path in feedback_paths(srn)}
    edited = write_outputs(
        book, chain(files, [("overrides.log", log.encode())] if log else []), unchanged
    )
    book.save_rows(list(changed.values()), before.keys() - now, settings.digest)

    pairs = [(row, now.get(srn)) for srn, row in before.items()]
    moved = [(a, b) for a, b in pairs if not b or (a.status, a.score) != (b.status, b.score)]
    notices = [Note("edit-kept", str(book.out / path), text=kept_as) for path, kept_as in edited]
    return Changes(standings, moved, notices)


def is_up_to_date(book: Gradebook) -> bool:
    """Not so after an edit to the settings, a migration, or a command that did not finish."""
    return book.assignment.published_settings == book.read_settings().digest


@contextmanager
def current_marks(out: Path) -> Iterator[tuple[Gradebook, Changes]]:
    """The gradebook with its marks. While another command writes, those from before it began."""
    with Gradebook.read(out) as book:
        if is_up_to_date(book):
            yield book, _stored(book)
            return
    changes = None
    with suppress(Busy), Gradebook.write(out, wait=False) as book:
        changes = update_marks(book, whole_class(book, book.read_settings()), rewrite_all=True)
    with Gradebook.read(out) as book:
        yield book, changes or _stored(book, Note("being-graded"))


def _stored(book: Gradebook, *notices: Note) -> Changes:
    rows = book.rows()
    if notices and not any(row.max_score for row in rows):
        raise UserError(f"{book.out} has no marks yet. Run this when `grade` has finished.")
    return Changes(Standings(book.lab, book.read_settings().points, rows), notices=list(notices))
