"""Which lab files answer, where the command does not say."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from leafgrade.course.course import Course
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError
from leafgrade.gradebook.store import Gradebook, holds_gradebook
from leafgrade.intake.scan import Scan
from leafgrade.notes import Note
from leafgrade.runtime.student_code import StudentCode
from leafgrade.runtime.which_lab import evident_lab
from leafgrade.settings import SRN_PATTERN

_ENOUGH_TO_TELL = 200  # files


def lab_for_folder(
    book: Gradebook,
    name: str | None,
    course: Path | None,
    downloads: list[Path],
    notices: list[Note],
) -> LoadedLab:
    if book.last or not downloads:
        if name not in (None, book.lab.name):
            raise UserError(
                f"{book.out} holds the lab {book.lab.name}, not {name}. An output folder is one "
                "assignment: choose another with --out."
            )
        name = book.lab.name
    return (
        Course(course).lab(name) if name else lab_of_downloads(Course(course), downloads, notices)
    )


def lab_of_downloads(course: Course, downloads: list[Path], notices: list[Note]) -> LoadedLab:
    """The lab that most of the files evidently answer, or else the default."""
    names, default = course.lab_names(), course.default_lab()
    usual = course.lab(default or names[0])
    votes: Counter[str] = Counter()
    named_for_their_lab: Counter[str] = Counter()
    for file_name, code in itertools.islice(_code_in(downloads, usual), _ENOUGH_TO_TELL):
        if (name := evident_lab(code.text, usual.parts_by_lab, usual.info.name)) and name in names:
            votes[name] += 1
            named_for_their_lab[name] += file_name == f"{name}.py"
    labs = {name: usual if name == usual.info.name else course.lab(name) for name in votes}
    # Beside a solution, students often hand in the earlier labs that it imports.
    importers = Counter(given for name in votes.elements() for given in labs[name].declared.given)
    for name in labs:
        votes[name] -= min(named_for_their_lab[name], importers[name])
    for name, count in votes.most_common(1):
        if 2 * count > votes.total():
            if name != default:
                notices.append(Note("lab-chosen", text=name))
            return labs[name]
    if not default or (votes and not votes[default]):
        raise UserError(
            "It is not evident which lab the files answer, so nothing was graded. "
            f"Choose with --lab from: {', '.join(names)}."
        )
    return usual


def _code_in(downloads: list[Path], lab: LoadedLab) -> Iterator[tuple[str, StudentCode]]:
    last_read = [b""]

    def keep(data: bytes) -> str:
        last_read[0] = data
        return "read"

    for download in downloads:
        for file in Scan(download, lab, re.compile(SRN_PATTERN), keep).files(holds_gradebook):
            if file.digest:
                yield file.name, StudentCode.of(last_read[0])
