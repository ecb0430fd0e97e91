"""Several output folders in; one sheet, with a column a week and a total, out."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from leafgrade.api.marks import current_marks
from leafgrade.errors import UserError
from leafgrade.gradebook.outputs import write_keeping_earlier
from leafgrade.gradebook.semester import Folder, Semester, Week, add_up
from leafgrade.gradebook.store import holds_gradebook
from leafgrade.intake.members import storable
from leafgrade.model import Changes
from leafgrade.reports.semester import semester_csv, semester_xlsx
from leafgrade.tables.numbers import typed_number

_WEEK = re.compile(r"(?i)(?<![a-z])(?:week|wk|w)[ _-]?0*(\d{1,2})(?!\d)")
_WRITERS = {".csv": semester_csv, ".xlsx": semester_xlsx}


class _Given(NamedTuple):
    week: str
    is_named: bool  # by the TA, and not by us
    lab: str
    folder: Folder


def semester(
    folders: Sequence[str],
    target: Path,
    weights: Sequence[str] = (),
    best: int | None = None,
    zero_unlisted: bool = False,
    on_changes: Callable[[Changes], None] = lambda _changes: None,
) -> Semester:
    """Each folder is a path, or WEEK=PATH; each weight is WEEK=N.

    `on_changes` is told at once of marks that move, as after an edit to a folder's settings.
    """
    if target.suffix.lower() not in _WRITERS or target.is_dir():
        raise UserError(f"--to is {target}. Give the name of a file that ends in .csv or .xlsx.")
    if target.name == "marks.csv" and holds_gradebook(target.parent):
        raise UserError(f"{target} holds one week's marks. Choose another name with --to.")
    read = (_read(argument, on_changes) for argument in folders)
    given = {os.path.realpath(each.folder.path): each for each in read}
    weeks = _weeks(list(given.values()))
    _weigh(weeks, weights)
    if best and best > len(weeks):
        raise UserError(f"--best is {best}, but the weeks are only: {_names(weeks)}.")
    joined = add_up(weeks, best, zero_unlisted)
    write_keeping_earlier(target, _WRITERS[target.suffix.lower()](joined))
    return joined


def _read(argument: str, on_changes: Callable[[Changes], None]) -> _Given:
    name, path = "", argument
    if "=" in argument and not holds_gradebook(argument):
        name, _, path = argument.partition("=")
        path = os.path.expanduser(path)  # a shell leaves a ~ after = alone
    if not holds_gradebook(path):
        raise UserError(f"{path} is no output folder. Name only those that were given as --out.")
    with current_marks(Path(path)) as (book, changes):
        has_roster = bool(book.roster())
    if any(notice.kind == "being-graded" for notice in changes.notices):
        raise UserError(f"Another command is writing to {path}. Run this when it has finished.")
    on_changes(changes)
    standings = changes.standings
    rows = [row for row in standings.rows if not row.lacks_an_owner]
    unowned = [row for row in standings.rows if row.lacks_an_owner]
    folder = Folder(path, rows, unowned, standings.max_score, has_roster)
    week = storable(name).strip() or _week_in(Path(os.path.abspath(path))) or standings.lab.name
    return _Given(week, bool(name.strip()), standings.lab.name, folder)


def _week_in(path: Path) -> str:
    found = _WEEK.search(path.name) or _WEEK.fullmatch(path.parent.name)
    return f"week{found[1]}" if found else ""


def _weeks(given: list[_Given]) -> list[Week]:
    """In the order given, but that week10 follows week9 however a shell sorted them."""
    by_week = defaultdict(list)
    for each in given:
        by_week[each.week].append(each)
    for one in (each for each in given if not each.is_named):
        for other in given:
            is_in_doubt = one.week == one.lab == other.lab != other.week
            if is_in_doubt or (one.week == other.week and one.lab != other.lab):
                raise UserError(
                    f"Nothing says whether {one.folder.path} and {other.folder.path} are one week "
                    "or two. Put a week's name before each, as in week5=DIR week6=DIR."
                )
    names = list(by_week)
    if all(map(_WEEK.fullmatch, names)):
        names.sort(key=lambda name: int(re.sub(r"\D", "", name)))
    return [Week(name, [each.folder for each in by_week[name]]) for name in names]


def _weigh(weeks: list[Week], weights: Sequence[str]) -> None:
    """A weight can go by the week's name, or by one of its folders."""
    by_name = {os.path.normpath(folder.path): week for week in weeks for folder in week.folders}
    by_name |= {week.name: week for week in weeks}
    weighed = set()
    for argument in weights:
        name, _, number = argument.rpartition("=")
        if not (week := by_name.get(storable(name)) or by_name.get(os.path.normpath(name))):
            raise UserError(f"--weight {argument} must be WEEK=N, for one of: {_names(weeks)}.")
        week.weight = typed_number(f"The weight of {name}", number.removesuffix("%"))
        if week.weight <= 0:
            raise UserError(f"The weight of {name} must be above 0. Or else leave its folder out.")
        weighed.add(week)
    if weights and (rest := [week for week in weeks if week not in weighed]):
        raise UserError(f"Give every week a --weight, or none. These have none: {_names(rest)}.")


def _names(weeks: list[Week]) -> str:
    return ", ".join(week.name for week in weeks)
