"""`leafgrade grade`: takes submissions into the gradebook, grades what is new, and publishes."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from leafgrade import settings
from leafgrade.course.course import Course
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError
from leafgrade.gradebook.outputs import refuse_to_overwrite, write_atomically
from leafgrade.gradebook.store import Assignment, Gradebook, digest_of, holds_gradebook
from leafgrade.intake.entry import Entry
from leafgrade.intake.history import is_another_download, merge
from leafgrade.intake.other_assignment import FEWEST_FILES, evidence
from leafgrade.intake.outline import Outline
from leafgrade.intake.scan import Scan
from leafgrade.judge.grader import grade_all
from leafgrade.judge.pool import usable_cores
from leafgrade.judge.result_key import result_key
from leafgrade.marks.lateness import with_worksheet_lateness
from leafgrade.marks.notes import LATENESS_UNKNOWN
from leafgrade.marks.standings import counted_entries, hand_ins_of
from leafgrade.model import LabInfo, Row
from leafgrade.reports.terminal import print_summary, progress
from leafgrade.reports.text import counted, safe
from leafgrade.sandbox.confinement import Confinement
from leafgrade.settings import Settings
from leafgrade.tables.roster import Student, read_roster
from leafgrade.workflows.choose_lab import lab_of_files, usual_lab
from leafgrade.workflows.publish import publish

_CLASS_FILES = ("marks.csv", "index.html")
_ENOUGH_TO_TELL_THE_LAB = 200  # files


def grade(
    submissions: list[Path],
    out: Path,
    lab: str | None,
    course: Path | None,
    jobs: int | None,
    roster: Path | None,
    confinement: Confinement,
    made_up: bool = False,
) -> None:
    given = [_source(path, out) for path in submissions]
    if not holds_gradebook(out):
        refuse_to_overwrite(out, _CLASS_FILES, set())
    with Gradebook.open(out, create=bool(given)) as book:
        last = book.last
        if last and lab not in (None, last.lab.name):
            raise UserError(
                f"{out} holds the lab {last.lab.name}, not {lab}. An output folder is one "
                "assignment: choose another with --out."
            )
        course = course.resolve() if course else book.course
        lab = last.lab.name if last else lab
        loaded = Course(course).lab(lab) if lab else _lab_of_download(Course(course), given)
        settings_file = out / settings.FILE_NAME
        chosen = settings.read(settings_file, loaded.info)
        roster_file, students = _roster(book, roster, chosen)
        run = last.runs + 1 if last else 1
        sources, entries = _take_in(book, given, loaded.info, chosen, run)
        if not last:
            _refuse_empty_class(entries, submissions)
            _refuse_wrong_lab(book, entries, loaded)
        # Only now, so that a refused first run ties the folder to no lab.
        if not os.path.lexists(settings_file):
            write_atomically(settings_file, settings.default_text(loaded.info).encode())
        assignment = Assignment(
            loaded.info,
            chosen.rules,
            result_key(loaded, chosen.rules, confinement),
            course=os.fsencode(course) if course else None,
            roster_file=roster_file,
            sources=tuple(map(os.fsencode, sources)),
            runs=run,
            made_up=made_up or bool(last and last.made_up),
        )
        book.save_class(assignment, with_worksheet_lateness(entries, students), students)
        _refuse_to_overwrite(book, chosen)

        due = _ungraded(book, entries)
        files = ((digest, book.source(digest)) for digest in due)
        results = grade_all(loaded, chosen.rules, confinement, jobs or usable_cores(), files)
        for digest, result in progress(results, len(due), "Grading"):
            book.save_result(digest, result)
        print(f"Graded {len(due):,} new or changed file{'s' * (len(due) != 1)}.")
        current = publish(book)
    print_summary(current, out)
    for line in _advice(current.rows, entries, students, chosen, out):
        print(safe(f"\n{line}"))


def _advice(
    rows: list[Row], entries: list[Entry], students: list[Student], chosen: Settings, out: Path
) -> Iterator[str]:
    uploaders = {e.uploader for e in entries if e.uploader.startswith("moodle:")}
    listed = {id_ for s in students for id_ in s.platform_ids if id_.startswith("moodle:")}
    if uploaders and listed and uploaders.isdisjoint(listed):
        yield (
            "No participant id in the roster matches the download. Moodle numbers each assignment "
            "afresh: give this assignment's grading worksheet as --roster."
        )
    if unknown := sum(LATENESS_UNKNOWN in row.note for row in rows):
        yield (
            f"Lateness is unknown for {counted(unknown, 'student')}, so no penalty is taken. For "
            "Moodle, give the grading worksheet as --roster; for Blackboard, Brightspace or "
            "Gradescope, set `due` in settings.toml; for loose files, use override --score."
        )
    if unused := sorted(chosen.waivers - {row.srn.upper() for row in rows}):
        yield f"No row has the id of these waivers: {', '.join(unused)}."
    if any(row.status == "needs-review" or row.flagged for row in rows):
        yield f"Add `--out {out}` to the commands in the notes, or run them in that folder."


def _source(path: Path, out: Path) -> Path:
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist. Give a zip, a folder or a .py file.")
    if path.resolve() == out.resolve():
        raise UserError(f"{path} is also the output folder. Choose another with --out.")
    if holds_gradebook(path):
        raise UserError(f"{path} is an output folder. To regrade it, give it as --out, alone.")
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        print(safe(f"{path} is a table, not a submission. Give a class list with --roster."))
    # A link to a file keeps its own name, which may be the id.
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _lab_of_download(course: Course, given: list[Path]) -> LoadedLab:
    usual = usual_lab(course)
    sources: dict[str, bytes] = {}

    def keep(data: bytes) -> str:
        sources[digest := digest_of(data)] = data
        return digest

    scans = (Scan(path, usual.info, re.compile(settings.SRN_PATTERN), keep) for path in given)
    code = (entry for scan in scans for entry in scan.entries(holds_gradebook) if entry.digest)
    some = itertools.islice(code, _ENOUGH_TO_TELL_THE_LAB)
    files = [("".join(entry.names[-1:]), sources[entry.digest]) for entry in some]
    return lab_of_files(course, usual, files)


def _roster(
    book: Gradebook, given: Path | None, chosen: Settings
) -> tuple[bytes | None, list[Student]]:
    """The remembered file is read again while it exists; after that, our copy serves."""
    if given:
        return os.fsencode(given.resolve()), read_roster(given, chosen.srn_pattern)
    remembered = book.last.roster_file if book.last else None
    if remembered and os.path.exists(remembered):
        return remembered, read_roster(Path(os.fsdecode(remembered)), chosen.srn_pattern)
    return remembered, book.roster()


def _take_in(
    book: Gradebook, given: list[Path], lab: LabInfo, chosen: Settings, run: int
) -> tuple[list[Path], list[Entry]]:
    """Every source so far, and every entry. With none given, all sources are looked at again."""
    remembered = book.last.sources if book.last else ()
    known = dict.fromkeys([*(Path(os.fsdecode(path)) for path in remembered), *given])
    # A path inside another source is read as part of it, under the names that lie above it.
    sources = [path for path in known if not any(folder in known for folder in path.parents)]
    wanted = {place for path in given for place in (path, *path.parents)}
    earlier, scans = book.entries(), {}
    known_class, outline = counted_entries(book), Outline(lab.skeleton)
    for source in sources:
        if (source in wanted or not given) and source.exists():
            scan = Scan(source, lab, chosen.srn_pattern, book.add_source)
            found = list(scan.entries(holds_gradebook))
            if not given and is_another_download(source, earlier, found):
                print(safe(f"Left out {source}: it is now another download. To add it, name it."))
            elif why := evidence(found, known_class, lambda d: outline.likeness(book.source(d))):
                raise UserError(
                    f"{source} looks like another assignment's: {why}. Nothing was changed. Give "
                    f"it an --out of its own or, if its files belong in {book.out}, name each one."
                )
            else:
                scans[source] = found
    return sources, merge(earlier, scans, run)


def _refuse_empty_class(entries: list[Entry], submissions: list[Path]) -> None:
    if len(entries) == 1 and entries[0].kind == "refused" and "/" not in entries[0].file:
        raise UserError(f"{entries[0].source} was not read: {entries[0].reason}.")
    if all(entry.kind in ("other", "litter") for entry in entries):
        raise UserError(
            f"There are no submissions in {', '.join(map(str, submissions))}. Give a platform's "
            "download, or a folder of .py files."
        )


def _refuse_wrong_lab(book: Gradebook, entries: list[Entry], lab: LoadedLab) -> None:
    code = [entry for entry in entries if entry.kind == "code"]
    wrong = (entry.unrelated or lab.other_lab_of(book.source(entry.digest)) for entry in code)
    if len(code) >= FEWEST_FILES and all(wrong):
        raise UserError(
            f"No file is a solution to the lab {lab.info.name}, so nothing was graded. "
            "Name their lab with --lab, and a course of your own with --course."
        )


def _refuse_to_overwrite(book: Gradebook, chosen: Settings) -> None:
    ours, paths = book.outputs(), list(_CLASS_FILES)
    folder = book.out / "feedback"
    if folder.exists() and not folder.is_dir():
        paths.append("feedback")
    elif folder.exists():
        others = {f"feedback/{name}" for name in os.listdir(folder)} - {path for path, _ in ours}
        ids = hand_ins_of(book, chosen) if others else {}
        paths += sorted(
            p for p in others if p.endswith((".txt", ".html")) and Path(p).stem.upper() in ids
        )
    refuse_to_overwrite(book.out, paths, ours)


def _ungraded(book: Gradebook, entries: list[Entry]) -> list[str]:
    done = {digest for digest, result in book.results().items() if not result.machine_fault}
    return list(dict.fromkeys(e.digest for e in entries if e.digest and e.digest not in done))
