"""The first half of `grade`: reads what was named, and what is plainly still this assignment's."""

import os
from collections.abc import Sequence
from pathlib import Path

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError
from leafgrade.gradebook.decisions import in_force, withdrawn
from leafgrade.gradebook.store import Gradebook, holds_gradebook
from leafgrade.intake import same_assignment
from leafgrade.intake.file import File
from leafgrade.intake.history import lies_in, merge
from leafgrade.intake.members import storable
from leafgrade.intake.names import Names
from leafgrade.intake.roster import read_roster
from leafgrade.intake.scan import Scan
from leafgrade.model import Student
from leafgrade.notes import Note
from leafgrade.settings import Settings


def checked_path(path: Path, out: Path) -> Path:
    if not os.path.exists(path):
        raise UserError(f"{path} does not exist. Give a zip, a folder, a .py file or a notebook.")
    if path.resolve() == out.resolve():
        raise UserError(f"{path} is also the output folder. Choose another with --out.")
    if holds_gradebook(path):
        raise UserError(f"{path} is an output folder. To regrade it, give it as --out, alone.")
    # A link to a file keeps its own name, which may be the id.
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def tables_among(paths: Sequence[Path]) -> list[Note]:
    tables = (path for path in paths if path.suffix.lower() in (".csv", ".tsv", ".xlsx"))
    return [Note("table-given", str(path)) for path in tables]


def roster(
    book: Gradebook, named: Path | None, settings: Settings, notices: list[Note]
) -> tuple[Path | None, list[Student]]:
    """Its path and its students. Our copy serves once the remembered file is gone or another."""
    if named:
        return named.resolve(), read_roster(named, settings.srn_pattern)
    remembered = book.last and book.last.roster_file
    path, kept = Path(os.fsdecode(remembered)) if remembered else None, book.roster()
    if path and path.exists():
        try:
            students = read_roster(path, settings.srn_pattern)
        except UserError:
            students = []
        if same_assignment.is_same_roster(students, kept):
            return path, students
        notices.append(Note("roster-left-out", str(path)))
    return path, kept


def files(
    book: Gradebook,
    named: list[Path],
    lab: LoadedLab,
    settings: Settings,
    students: list[Student],
    notices: list[Note],
) -> tuple[list[Path], list[File]]:
    """Every download so far, and every file. With none named, all are looked at again."""
    remembered = map(os.fsdecode, book.last.downloads if book.last else ())
    paths = dict.fromkeys([*map(Path, remembered), *named])
    # A path inside another download is read as part of it, under the names that lie above it.
    downloads = [path for path in paths if not any(folder in paths for folder in path.parents)]
    names = Names(settings.srn_pattern, [student.srn for student in students], lab.info.name)
    earlier, scans = book.files(), {}
    taken_out = withdrawn(earlier, in_force(book.decisions()))
    known = [file for file in earlier if file not in taken_out]
    for download, wanted in _to_read(downloads, named).items():
        scan = Scan(download, lab, settings.srn_pattern, book.add_content)
        found = list(scan.files(skips=holds_gradebook))
        for path in wanted:
            scans[path] = found if path == download else [f for f in found if lies_in(f, path)]
            if named:
                _refuse_another_assignment(path, scans[path], known, lab)
        if not named:
            before = [file for file in earlier if not file.gone_run and lies_in(file, download)]
            scans[download] = _still_this_weeks(download, found, before, names, notices)
    # A download that was taken out and is named again may hold new work beside the old.
    merged = merge(earlier, scans, book.next_run, renew=taken_out if named else ())
    if not book.last:
        _refuse_empty_class(merged, named)
    return downloads, merged


def _still_this_weeks(
    download: Path, found: list[File], before: list[File], names: Names, notices: list[Note]
) -> list[File]:
    """What lies at a remembered path, with our own copy in place of whatever is in doubt."""
    if not same_assignment.is_plainly_the_same(found, before):
        if any(file.is_solution for file in found):
            notices.append(Note("solutions-left-out", str(download)))
        elif found:
            notices.append(Note("download-left-out", str(download)))
        return before
    doubtful = {file.path for file in same_assignment.doubtful_files(found, before, names)}
    if doubtful:
        notices.append(Note("files-left-out", str(download), tuple(sorted(doubtful)[:5])))
    kept = [file for file in before if file.path in doubtful]
    return kept + [file for file in found if file.path not in doubtful]


def still_left_out(book: Gradebook, named: list[Path], notices: list[Note]) -> tuple[str, ...]:
    """The remembered paths that hold solutions to this lab, and were not read."""
    if not named:
        return tuple(storable(note.file) for note in notices if note.kind == "solutions-left-out")
    now_read = {storable(str(path)) for path in named}
    return tuple(path for path in (book.last.left_out if book.last else ()) if path not in now_read)


def _to_read(downloads: list[Path], named: list[Path]) -> dict[Path, list[Path]]:
    """Each download to scan, and the parts of it that are wanted."""
    if not named:
        return {download: [download] for download in downloads if download.exists()}
    wanted: dict[Path, list[Path]] = {download: [] for download in downloads}
    for path in named:
        wanted[next(place for place in (path, *path.parents) if place in wanted)].append(path)
    return {download: parts for download, parts in wanted.items() if parts}


def _refuse_another_assignment(
    path: Path, found: list[File], known: list[File], lab: LoadedLab
) -> None:
    if same_assignment.has_other_ids(found, known):
        sign = "the platform lists the same students under another assignment's ids"
    elif known and same_assignment.is_other_labs(found, known):
        sign = f"hardly any of its code answers the lab {lab.info.name}"
    else:
        return
    raise UserError(
        f"{path} looks like another assignment's: {sign}. Nothing was changed. Give it an --out "
        "of its own or, if its files do belong here, name each one."
    )


def _refuse_empty_class(files: list[File], named: list[Path]) -> None:
    is_one_file = len(files) == 1 and "/" not in files[0].path
    if is_one_file and files[0].kind == "refused" and not files[0].path.endswith((".py", ".ipynb")):
        raise UserError(f"{files[0].download} was not read: {files[0].reason}.")
    if not any(file.is_work for file in files):
        raise UserError(
            f"There are no submissions in {', '.join(map(str, named))}. Give a platform's "
            "download, or a folder of .py files; a class list goes after --roster."
        )
    if same_assignment.is_other_labs(files, []):
        raise UserError(
            "No file is a solution to this lab, so nothing was graded. Name their lab with --lab, "
            "and a course of your own with --course."
        )
