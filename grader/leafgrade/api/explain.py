"""One submission's mark, hints, causes and smallest failing example."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade import settings as settings_file
from leafgrade.api.choose_lab import lab_of_downloads
from leafgrade.api.hints import right_files, with_hints
from leafgrade.api.marks import current_marks
from leafgrade.api.one_student import OneStudent
from leafgrade.course.course import Course
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError
from leafgrade.gradebook.store import Assignment, Gradebook
from leafgrade.grading.elsewhere import Elsewhere, Waiting
from leafgrade.grading.examiner import Examiner
from leafgrade.grading.runner import Runner
from leafgrade.grading.tries import last_concessions, run_tries
from leafgrade.model import Changes, Explanation, FailingExample, Result, Row, Rules, Standings
from leafgrade.notes import Note
from leafgrade.reports.findings import NO_CODE
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import SandboxChoice
from leafgrade.settings import Settings

SEARCHED_CASES = 150  # shared among the topics that are searched


class Examined(NamedTuple):
    runner: Runner
    examiner: Examiner
    result: Result


def explain_file(
    path: Path, lab: str | None, course: Path | None, out: Path | None, choice: SandboxChoice
) -> Explanation:
    """By the lab and settings of the output folder `out`, or else by the lab's defaults."""
    right: list[StudentCode] = []
    assignment = None
    if out:
        with Gradebook.read(out) as book:
            lab, course = lab or book.lab.name, course or book.course
            right = right_files(book) if lab == book.lab.name else []
            assignment = book.assignment
    notices: list[Note] = []
    loaded = Course(course).lab(lab) if lab else lab_of_downloads(Course(course), [path], notices)
    settings = settings_file.read(out and out / settings_file.FILE_NAME, loaded.info)
    student, code = _solution_at(path, loaded, settings)
    with (
        _examined(loaded, settings.rules, choice, assignment, code, notices) as examined,
        Runner(loaded, settings.rules, examined.result.sandbox) as spare,
    ):
        runner, examiner, result = examined
        found = None if result.load_failure else _search(examiner, runner, spare, code, result)
        result = with_hints(runner, examiner, code, result, right)
    if found and result.lost:
        examples = filter(None, [found, result.example])
        result = replace(
            result, example=min(examples, key=lambda example: (not example.script, example.size))
        )
    standings = Standings(loaded.info, settings.points, [_as_it_stands(student.row(result))])
    return Explanation(standings, code, notices, None if result.lost else found)


def explain_topics(path: Path, lab: LoadedLab, choice: SandboxChoice) -> Explanation:
    """For pytest: by the lab's defaults, with the graded case that fails in each lost topic."""
    settings = settings_file.read(None, lab.info)
    student, code = _solution_at(path, lab, settings)
    with _examined(lab, settings.rules, choice, None, code, []) as (runner, examiner, result):
        failures = {topic: examiner.graded_failure(runner, code, topic) for topic in result.lost}
    standings = Standings(lab.info, settings.points, [student.row(result)])
    return Explanation(standings, code, graded_failures=failures)


def explain_mark(srn: str, out: Path, choice: SandboxChoice) -> tuple[Explanation, Changes]:
    """For a dispute: the student's feedback, then the mends and the graded cases."""
    with current_marks(out) as (book, changes):
        row = next((row for row in changes.standings.rows if row.srn.upper() == srn.upper()), None)
        if row is None:
            raise UserError(f"{srn} is neither a file nor a row of {out / 'marks.csv'}.")
        code = book.code(row.digest) if row.digest else NO_CODE
        course, rules = book.course, book.assignment.rules
        right = right_files(book) if row.result and row.result.awaits_hints else []
    failures = {}
    if row.result and (row.result.lost or row.result.load_failure):
        lab = Course(course).lab(changes.standings.lab.name)
        with Runner(lab, rules, choice.like(row.result.sandbox, lab.declared.packages)) as runner:
            examiner = Examiner(runner)
            failures = {t: examiner.graded_failure(runner, code, t) for t in row.result.lost}
            row = replace(row, result=with_hints(runner, examiner, code, row.result, right))
    standings = replace(changes.standings, rows=[row])
    return Explanation(standings, code, graded_failures=failures, is_for_staff=True), changes


@contextmanager
def _examined(
    lab: LoadedLab,
    rules: Rules,
    choice: SandboxChoice,
    assignment: Assignment | None,
    code: StudentCode,
    notices: list[Note],
) -> Iterator[Examined]:
    """Where `grade` would mark it: elsewhere, if it needs other versions and they can be had."""
    packages = lab.declared.packages
    first = choice.like(assignment.sandbox, packages) if assignment else choice.sandbox(packages)
    with Runner(lab, rules, first) as runner:
        examiner = Examiner(runner)
        result = examiner.result(runner, code)
        elsewhere = Elsewhere(lab, rules, choice, assignment.pythons if assignment else ())
        waiting = {"": Waiting(code, result)} if result.version_needed else {}
        settled = dict(elsewhere.results(first, waiting, jobs=1)).get("")
        notices += elsewhere.notices
        if not settled:
            yield Examined(runner, examiner, result)
            return
    with Runner(lab, rules, settled.sandbox) as runner:
        yield Examined(runner, Examiner(runner), settled)


def _solution_at(path: Path, lab: LoadedLab, settings: Settings) -> tuple[OneStudent, StudentCode]:
    if not path.exists():
        raise UserError(f"There is no file {path}. Give one student's file, folder or zip.")
    student = OneStudent(path, lab, settings)
    for file in student.candidates:
        if file.kind == "refused":
            raise UserError(f"{file.path} was not read: {file.reason}.")
    if not (code := student.code):
        names = ", ".join(file.path for file in student.candidates[:3])
        found = (
            f"holds several solutions ({names})"
            if student.candidates[1:]
            else "is no Python solution"
        )
        raise UserError(f"{path} {found}. Give one student's; a download is for the grade command.")
    if other := lab.other_lab_of(code.text):
        raise UserError(f"{path} answers the lab {other}, not {lab.info.name}. Add --lab {other}.")
    return student, code


def _as_it_stands(row: Row) -> Row:
    """There are no staff to wait for, so a row under review shows what it earns."""
    if row.score is None:
        row = replace(row, status="graded", score=row.earned)
    return replace(row, notes=())


def _search(
    examiner: Examiner, runner: Runner, spare: Runner, code: StudentCode, result: Result
) -> FailingExample | None:
    from leafgrade.grading.hypothesis_search import smallest_failure  # slow to import

    topics = result.lost or list(result.verdicts)
    if result.example and result.example.crash and result.example.crash.verdict != "error":
        return None  # each case would wait out a limit
    made = run_tries(runner, code, {topic: examiner.topics[topic] for topic in topics})
    cases = max(SEARCHED_CASES // len(topics), 15)
    for concessions, alike in groupby(topics, partial(last_concessions, made)):
        with runner.session(code, concessions) as session:
            if found := smallest_failure(spare, session, list(alike), cases):
                return found
    return None
