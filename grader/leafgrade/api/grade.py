"""The main path: downloads in; marks, feedback and the class report out."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from leafgrade import settings as settings_file
from leafgrade.api import take_in
from leafgrade.api.choose_lab import lab_for_folder
from leafgrade.api.marks import ClassMarks, caught_up, whole_class
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.gradebook.outputs import refuse_to_overwrite, write_atomically
from leafgrade.gradebook.store import Assignment, Gradebook, holds_gradebook
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.grading.elsewhere import Elsewhere, Waiting
from leafgrade.grading.grader import Watch, grade_all
from leafgrade.grading.pool import usable_cores
from leafgrade.grading.result_key import result_key
from leafgrade.intake.people import People
from leafgrade.model import Changes, Interpreter, Row
from leafgrade.notes import Note
from leafgrade.reports.files import CLASS_FILES, FEEDBACK_SUFFIXES
from leafgrade.sandbox.choice import SandboxChoice
from leafgrade.sandbox.python_process import interpreter_at


def grade(
    downloads: Sequence[Path],
    out: Path,
    choice: SandboxChoice,
    lab: str | None = None,
    course: Path | None = None,
    roster: Path | None = None,
    jobs: int | None = None,
    pythons: Sequence[Path] = (),
    made_up: bool = False,
    watch: Watch = lambda results, _total: results,
) -> Changes:
    """With no downloads, regrades the folder's class. `watch` sees the results as they come."""
    named = [take_in.checked_path(path, out) for path in downloads]
    if not holds_gradebook(out):
        refuse_to_overwrite(out, CLASS_FILES, set())
    with Gradebook.write(out, create=bool(named)) as book:
        notices = take_in.tables_among(downloads)
        course = course.resolve() if course else book.course
        loaded = lab_for_folder(book, lab, course, named, notices)
        settings = settings_file.read(out / settings_file.FILE_NAME, loaded.info)
        if book.last and book.last.wasm_was_asked and not choice.asked:
            choice = choice.asking_for("wasm")
        sandbox = choice.sandbox(loaded.declared.packages)
        if book.last and {book.last.sandbox.kind, sandbox.kind} == {"native", "wasm"}:
            notices.append(Note("sandbox-changed", book.last.sandbox.kind, text=sandbox.kind))
        interpreters = _with_added_pythons(book, pythons, choice, loaded)

        # Intake: the roster and the files, added to those of earlier runs.
        roster_path, students = take_in.roster(book, roster, settings, notices)
        paths, files = take_in.files(book, named, loaded, settings, students, notices)
        files = People(students).with_lateness(files, None if roster else People(book.roster()))
        # Only now, so that a refused first run ties the folder to no lab.
        if not os.path.lexists(out / settings_file.FILE_NAME):
            text = settings_file.default_text(loaded.info)
            write_atomically(out / settings_file.FILE_NAME, text.encode())
        assignment = Assignment(
            loaded.info,
            settings.rules,
            result_key(loaded, settings.rules, sandbox),
            course=os.fsencode(course) if course else None,
            roster_file=os.fsencode(roster_path) if roster_path else None,
            downloads=tuple(map(os.fsencode, paths)),
            left_out=take_in.still_left_out(book, named, notices),
            runs=book.next_run,
            made_up=made_up or bool(book.last and book.last.made_up),
            sandbox=sandbox,
            wasm_was_asked=choice.asked == "wasm",
            pythons=interpreters,
        )
        book.save_class(assignment, files, students)

        # Submissions: whose each file is, and which helpers go with it.
        everyone = whole_class(book, settings)
        _refuse_to_overwrite_feedback(book, everyone)

        # The sandbox and grading, for each submission that has no result yet.
        done = {digest for digest, result in book.results().items() if not result.machine_fault}
        to_grade = [s for digest, s in everyone.submissions().items() if digest not in done]
        code = ((submission.digest, everyone.code_of(submission)) for submission in to_grade)
        jobs = jobs or usable_cores()
        book.save_results(
            watch(grade_all(loaded, settings.rules, sandbox, jobs, code), len(to_grade))
        )
        elsewhere = Elsewhere(loaded, settings.rules, choice, interpreters)
        settled = dict(elsewhere.results(sandbox, _waiting(book, everyone), jobs, watch))
        book.save_results(settled.items())
        notices += elsewhere.notices

        # Marks: the submission that counts, lateness and decisions. Then the reports.
        changes = ClassMarks(book, everyone).publish(book)
    changes = caught_up(out, changes)
    notices += [*changes.notices, *_advice(changes.standings.rows, everyone)]
    return replace(changes, notices=notices, graded=len({*settled, *(s.digest for s in to_grade)}))


def _with_added_pythons(
    book: Gradebook, paths: Sequence[Path], choice: SandboxChoice, lab: LoadedLab
) -> tuple[Interpreter, ...]:
    """Those that the folder remembers, after the new ones."""
    if paths:
        choice.refuse_pythons_that_cannot_be_held()
    added = [interpreter_at(path, lab.declared.packages) for path in paths]
    by_path: dict[bytes, Interpreter] = {}
    for interpreter in [*added, *(book.last.pythons if book.last else ())]:
        by_path.setdefault(interpreter.path, interpreter)
    return tuple(by_path.values())


def _waiting(book: Gradebook, everyone: WholeClass) -> dict[str, Waiting]:
    submissions = everyone.submissions()
    return {
        digest: Waiting(everyone.code_of(submissions[digest]), result)
        for digest, result in book.results().items()
        if result.version_needed and digest in submissions
    }


def _refuse_to_overwrite_feedback(book: Gradebook, everyone: WholeClass) -> None:
    folder, paths = book.out / "feedback", list(CLASS_FILES)
    if folder.is_dir():
        split = map(os.path.splitext, sorted(os.listdir(folder)))
        paths += [
            f"feedback/{stem}{suffix}"
            for stem, suffix in split
            if suffix in FEEDBACK_SUFFIXES and stem.upper() in everyone.hand_ins
        ]
    else:
        paths.append("feedback")
    refuse_to_overwrite(book.out, paths, book.outputs())


def _advice(rows: list[Row], everyone: WholeClass) -> Iterator[Note]:
    hand_ins = everyone.hand_ins.values()
    own_files = (file for h in hand_ins if not h.owner.team for file in h.files)
    accounts = {file.account for file in own_files if file.platform == "moodle"}
    listed = {id_ for h in hand_ins if h.student for id_ in h.student.platform_ids}
    if accounts and accounts.isdisjoint(listed) and any("moodle:" in id_ for id_ in listed):
        yield Note("roster-ids-differ")
    if unknown := tuple(row.srn for row in rows if row.has_note("lateness-unknown")):
        yield Note("lateness-unknown-for", srns=unknown)
    if unused := everyone.settings.waivers - {row.srn.upper() for row in rows}:
        yield Note("unused-waivers", srns=tuple(sorted(unused)))
