"""Canvas: "Download Submissions", a quiz's files, the gradebook, and a group set's list."""

import csv
import io
import re
from collections import Counter

from msgspec.structs import replace

from leafgrade.errors import UserError
from leafgrade.platforms.marks_sheet import Cell, ClassList, MarksSheet
from leafgrade.platforms.upload import Listing, Named, Upload
from leafgrade.tables.columns import Columns, columns_under, first_headed, headed, label
from leafgrade.tables.table import Line

_ID = r"[1-9]\d{0,17}"
_QUIZ = rf"(?P<name>[^A-Z ]*?)(?P<id>{_ID})_question_\d+_(?P<serial>{_ID})_(?P<file>.+)"
_REST = rf"_(?:(?P<serial>{_ID})_|(?=(?:text|link)\.html$))(?P<file>.+)"
_ANONYMOUS = rf"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+){_REST}"
_ASSIGNMENT = rf"(?P<name>[^A-Z ]*?)(?P<late>_LATE|_late)?_(?P<id>{_ID}){_REST}"
_NAMES = [re.compile(pattern) for pattern in (_QUIZ, _ANONYMOUS, _ASSIGNMENT)]
# Where Canvas has a name and two ids, a student types a date, or a task and its small number.
_TYPED = re.compile(
    r".*?_20\d\d(?:[01]\d[0-3]\d)?_"
    r"|.*(?:week|wk|lab|hw|homework|assignment|task|exercise|project|\d{3})\d*_\d\d?_"
)
_IDENTITY = "student|(?:last|first)name|id|sis(?:user|login)id|integrationid|rootaccount|section"
_NOT_IN_THE_CLASS = ("pointspossible", "studenttest", "teststudent")


def uploads_in(listing: Listing) -> dict[str, Named]:
    """Plain names like `week_5_2026_a.py` fit the pattern too, so most must look real."""
    found = {name: named for name in listing if listing[name] and (named := _parsed(name))}
    uploads = {name: named.uploads[0] for name, named in found.items()}
    serials = Counter(upload.serial for upload in uploads.values() if upload.serial)
    people = {(upload.account, upload.account_name) for upload in uploads.values()}
    names_of = Counter(account for account, _ in people)
    real = [
        upload.account
        for name, upload in uploads.items()
        if serials[upload.serial] <= 1
        and names_of[upload.account] == 1
        and not _TYPED.match(name.removesuffix(found[name].own_name))
        and not name.endswith("submissions.zip")
    ]
    # A single account among many plain files is chance, unless it is marked late.
    stands_out = len(set(real)) > 1 or any(upload.late for upload in uploads.values())
    is_canvas = 2 * len(real) > len(found) and (stands_out or 2 * len(real) >= len(listing))
    return found if is_canvas else {}


def _parsed(name: str) -> Named | None:
    match = next(filter(None, (pattern.fullmatch(name) for pattern in _NAMES)), None)
    if not match:
        return None
    parts, account = match.groupdict(), f"canvas:{match['id']}"
    upload = Upload(
        account=account,
        platform_ids=(account,) if "name" in parts else (),
        account_name=parts.get("name", ""),
        serial=int(parts["serial"] or 0),
        late=bool(parts["late"]) if "late" in parts else None,
    )
    return Named([upload], match["file"])


def class_list_columns(header: Line, lines: list[Line], srns: re.Pattern[str]) -> Columns | None:
    if (user := first_headed(header, "canvasuserid")) is not None:
        columns = columns_under(header, lines, srns, on_platform=True)
        ids = columns.ids + headed(header, "userid")
        return replace(columns, ids=ids, platform="canvas", platform_id=user)
    if not all(headed(header, name) for name in ("student|lastname", "section", "id")):
        return None
    columns = columns_under(header, lines, srns, on_platform=True)
    if not (
        headed(header, "sis(?:user|login)id") or _assignments(header) or _points(columns.body[:3])
    ):
        return None
    body = [
        line
        for line in columns.body
        if label("".join(line[at] for at in columns.names)) not in _NOT_IN_THE_CLASS
    ]
    return replace(columns, body=body, platform="canvas", platform_id=first_headed(header, "id"))


def _assignments(header: Line) -> dict[int, tuple[str, ...]]:
    """By column. Each goes by its header, its title and its id."""
    found = (re.fullmatch(r"(.*?)\s*\((\d+)\)", cell, re.DOTALL) for cell in header.cells)
    return {at: parts.group(0, 1, 2) for at, parts in enumerate(found) if parts}


def _points(lines: list[Line]) -> Line | None:
    return next((line for line in lines if "pointspossible" in map(label, line.cells)), None)


def marks_sheet(class_list: ClassList, assignment: str | None) -> MarksSheet:
    points = _points(class_list.table.lines)
    if not points:
        raise UserError(
            "it has no Points Possible row, so the maximum mark is unknown. Export the gradebook "
            "from Canvas again."
        )
    names = _assignments(class_list.columns.header)
    names = {at: names[at] for at in names if label(points[at]) != "readonly"}
    if not names:
        raise UserError("it has no assignment. Publish one in Canvas, and export the file again.")
    chosen = [
        at
        for at, known_as in names.items()
        if assignment is None or assignment.strip().casefold() in map(str.casefold, known_as)
    ]
    if len(chosen) != 1:
        raise UserError(
            "say which assignment to fill, with --column and its title or number. It holds "
            f"{', '.join(repr(known_as[0]) for known_as in names.values())}."
        )
    (column,) = chosen
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", points[column]):
        raise UserError(
            f"the maximum mark {points[column]} can be read in two ways. Write it with two "
            "decimals or none."
        )
    cells = [
        Cell(line.number, student, "" if line[column] == "-" else line[column])
        for line, student in class_list.students
    ]
    return MarksSheet(class_list, column, points[column], cells)


def filled(sheet: MarksSheet, marks: dict[int, str]) -> bytes:
    """Only our marks. Canvas imports every cell that differs, so an old one would undo a newer."""
    table, header = sheet.class_list.table, sheet.class_list.columns.header
    kept = [at for at, cell in enumerate(header.cells) if re.fullmatch(_IDENTITY, label(cell))]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=table.separator, lineterminator="\n")
    points = _points(table.lines)
    for line in table.lines:
        if line.number in marks or line in (header, points):
            saved = table.saved_cells(line)
            saved += [""] * (len(header.cells) - len(saved))
            writer.writerow(
                [*(saved[at] for at in kept), marks.get(line.number, saved[sheet.column])]
            )
    return (table.bom + text.getvalue()).encode()
