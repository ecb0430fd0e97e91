"""A class list, from a spreadsheet or a platform's export."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from leafgrade.errors import UserError
from leafgrade.model import Student
from leafgrade.platforms import moodle
from leafgrade.platforms.marks_sheet import ClassList
from leafgrade.platforms.recognise import class_list_columns
from leafgrade.tables.columns import Columns, label
from leafgrade.tables.table import Line, read_tables

_ID = re.compile(r"(?!(?i:n/a|tbd)$)\w[\w./+'-]{0,63}")
_STAFF = re.compile("ta|teachingassistant|.*teacher|instructor|reader|grader|manager|observer")
_NOT_A_PERSON = re.compile(
    r"(?:grand)?total(?:students)?\d*|count|average|median|max(?:imum)?(?:marks?|points)|outof"
)


def read_roster(path: Path, srn_pattern: re.Pattern[str]) -> list[Student]:
    """Each student once, in the file's order."""
    first: dict[str, tuple[Line, Student]] = {}
    for line, student in read_class_list(path, srn_pattern).students:
        earlier, known = first.get(student.srn, (line, student))
        if known.name and student.name and label(known.name) != label(student.name):
            raise UserError(
                f"{path}: rows {earlier.number} and {line.number} give the id {student.srn} to "
                f"both {known.name!r} and {student.name!r}. Correct one of them."
            )
        ids = tuple(dict.fromkeys(known.platform_ids + student.platform_ids))
        first[student.srn] = earlier, replace(known, platform_ids=ids)
    students = [student for _, student in first.values()]
    # A login that two share, such as one local part at two domains, identifies neither.
    holders = Counter(key for student in students for key in student.platform_ids)
    return [
        replace(student, platform_ids=tuple(k for k in student.platform_ids if holders[k] == 1))
        for student in students
    ]


def read_class_list(path: Path, srn_pattern: re.Pattern[str]) -> ClassList:
    """The file's one table of students, with the row of each."""
    try:
        found = []
        for table in read_tables(path):
            columns = class_list_columns(table, srn_pattern)
            body = columns.body[_has_unknown_header(columns) :]
            if students := list(students_in(body, columns, srn_pattern)):
                found.append(ClassList(table, columns, students))
        # A sheet of notes can pass for a bare list, but not beside a list with a header.
        found = [each for each in found if each.columns.header.cells] or found
        if not found:
            raise UserError(
                "no student ids were found. Give the column of ids the header SRN or Student ID, "
                "with a row for each student below it."
            )
        if len(found) > 1:
            sheets = " and ".join(repr(each.table.sheet) for each in found)
            raise UserError(f"the sheets {sheets} all list students. Put the class on one sheet.")
        return found[0]
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def students_in(
    lines: list[Line], columns: Columns, srn_pattern: re.Pattern[str]
) -> Iterator[tuple[Line, Student]]:
    if not (columns.ids or columns.logins or columns.platform):
        return
    # Among SRNs, a plain word is a heading. Among other ids, it may well be one.
    of_srns = {
        at
        for at in columns.ids
        if sum(bool(srn_pattern.search(line[at])) for line in columns.body) >= len(columns.body) / 2
    }
    for line in lines:
        name = " ".join(" ".join(line[at] for at in columns.names).split())
        if is_no_student(line, columns):
            continue
        logins = [login for at in columns.logins if _ID.fullmatch(login := _plain(line[at]))]
        keys = [f"login:{login.lower()}" for login in logins]
        on_platform = re.findall(r"(?<!\d)(\d+)(?:\.0+)?$", line[columns.platform_id])
        keys[:0] = [f"{columns.platform}:{number}" for number in on_platform]
        ids = [_id(line, at, srn_pattern, at in of_srns) for at in columns.ids]
        ids += logins + [f"{columns.platform}-{number}" for number in on_platform]
        if srn := next(filter(None, ids), ""):
            student = Student(srn.upper(), name, tuple(dict.fromkeys(keys)))
            student = replace(student, team=line[columns.team], section=line[columns.section])
            is_worksheet = columns.platform == "moodle"
            yield line, moodle.with_status(student, line, columns) if is_worksheet else student
        elif re.search(r"[^\W\d]", name) and (columns.ids or sum(map(bool, line.cells)) > 1):
            raise UserError(f"row {line.number} ({name!r}) has no id. Add it, or delete the row.")


def _has_unknown_header(columns: Columns) -> bool:
    """Whether a list with no header that we know starts with a word such as Matricule."""
    if columns.header.cells or not columns.ids:
        return False
    first, *rest = (line[columns.ids[0]] for line in columns.body)
    return first.isalpha() and first.istitle() and not all(map(str.isalpha, rest))


def is_no_student(line: Line, columns: Columns) -> bool:
    """Staff, the platforms' test accounts, totals, and a header that is repeated."""
    return bool(
        line.cells == columns.header.cells
        or _STAFF.fullmatch(label(line[columns.role]))
        or _NOT_A_PERSON.fullmatch(label(next(filter(None, line.cells), "")))
        or any(line[at].endswith("_previewuser") for at in columns.logins)
    )


def _plain(cell: str) -> str:
    """An id without what spreadsheets, Brightspace and e-mail addresses put around it."""
    text = re.sub("[\u200b-\u200f\ufeff]", "", cell)
    return re.sub("@.*", "", text.strip("#='\" "))


def _id(line: Line, column: int, srn_pattern: re.Pattern[str], among_srns: bool) -> str:
    text = _plain(line[column])
    if re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", text, re.IGNORECASE):
        raise UserError(
            f"row {line.number} has the id {text}, which a spreadsheet has rounded. Download the "
            "list again, or format the column as text."
        )
    if srn_pattern.fullmatch(joined := "".join(text.split())):
        return joined
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", text)
    return text if _ID.fullmatch(text) and not (among_srns and text.isalpha()) else ""
