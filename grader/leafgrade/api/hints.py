"""Finds the wrong lines of each file that lost marks, and adds them to its feedback."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from leafgrade.api.marks import ClassMarks, caught_up, current_marks, is_up_to_date
from leafgrade.course.course import Course
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError, cause_of
from leafgrade.gradebook.database import Busy
from leafgrade.gradebook.store import Gradebook
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.pool import usable_cores
from leafgrade.grading.result_key import result_key
from leafgrade.grading.runner import Runner
from leafgrade.hints.finder import Finder
from leafgrade.hints.whole_class import Searched, Wrong, search_all
from leafgrade.model import HintsFound, Result, Rules
from leafgrade.reports.shell import command
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import SandboxChoice

MOST_BORROWED = 2_000_000  # bytes of the class's right files; more would add time, and no mend
Progress = Iterable[Searched]


def hints(
    out: Path,
    choice: SandboxChoice,
    jobs: int | None = None,
    watch: Callable[[Progress, int], Progress] = lambda searched, _total: searched,
) -> HintsFound:
    """It locks the folder only at the end, so staff can go on with other commands meanwhile."""
    with current_marks(out) as (book, changes):
        lab, rules = Course(book.course).lab(book.lab.name), book.read_settings().rules
        sandbox = book.assignment.sandbox
        if (sandbox.kind == "none") != (choice.asked == "none"):
            raise UserError("Give --unconfined to `hints` if, and only if, `grade` was given it.")
        if choice.asked not in (None, sandbox.kind):
            raise UserError(
                f"The marks in {out} come from the {sandbox.kind} sandbox, and mends are tested "
                "where the marks were made. Leave out --sandbox."
            )
        key = result_key(lab, rules, choice.like(sandbox, lab.declared.packages))
        if key != book.assignment.result_key:
            raise UserError(
                f"The marks in {out} come from another version of the lab, the settings, the "
                "sandbox or the kit, so no mend could be tested against them. First "
                f"run: {command('grade', '--out', changes.standings.out)}"
            )
        if not is_up_to_date(book):
            raise UserError(f"Another command is writing {out}. Run this when it has finished.")
        rows = {row.digest: row for row in changes.standings.rows}
        to_search = [
            Wrong(digest, book.code(digest), result)
            for digest, row in sorted(rows.items())
            if (result := row.result) and result.awaits_hints
        ]
        right = right_files(book) if to_search else []

    failed_searches = []
    found = _search_where_graded(lab, rules, choice, jobs or usable_cores(), to_search, right)
    with Gradebook.beside_writers(out) as book:
        for digest, outcome in watch(found, len(to_search)):
            if isinstance(outcome, str):
                failed_searches.append(f"{rows[digest].srn}: {outcome}")
            else:
                book.save_hints(digest, outcome, key)

    try:
        with Gradebook.write(out) as book:
            book.save_that_marks_are_outdated()  # so that every feedback file is looked at again
            changes = ClassMarks.of(book).publish(book)
    except Busy:
        raise UserError(
            f"The hints are saved, but another command is writing {out}. To put them in the "
            "feedback, run this again when it has finished."
        ) from None
    return HintsFound(
        caught_up(out, changes), len(to_search) - len(failed_searches), failed_searches
    )


def _search_where_graded(
    lab: LoadedLab,
    rules: Rules,
    choice: SandboxChoice,
    jobs: int,
    files: list[Wrong],
    right: list[StudentCode],
) -> Iterator[Searched]:
    sandboxes = dict.fromkeys(file.result.sandbox for file in files)
    for sandbox in sandboxes:
        left = {file.tag: file for file in files if file.result.sandbox == sandbox}
        try:
            choice.ready(sandbox, lab.declared.packages)
            for tag, outcome in search_all(lab, rules, sandbox, jobs, list(left.values()), right):
                del left[tag]
                yield tag, outcome
        except UserError as fault:  # such as a TA's Python that has gone
            yield from ((tag, cause_of(fault)) for tag in left)


def right_files(book: Gradebook) -> list[StudentCode]:
    right, size = [], 0
    for digest, result in sorted(book.results().items()):
        if result.verdicts and not result.lost and size < MOST_BORROWED:
            right.append(book.code(digest))
            size += len(right[-1].text)
    return right


def with_hints(
    runner: Runner, examiner: Examiner, code: StudentCode, result: Result, right: list[StudentCode]
) -> Result:
    """For one file, outside the search of a class."""
    if not result.awaits_hints:
        return result
    return result.with_hints(Finder(runner, examiner, right).mend(runner, code, result).hints)
