"""Joins the marks of several output folders, and adds up each student's weeks."""

from collections import defaultdict
from typing import Literal, NamedTuple

from leafgrade.errors import UserError
from leafgrade.model import Row

Mark = float | Literal["missing", "needs-review", "not-listed"]
_MOST_NAMED = 10


class Folder(NamedTuple):
    path: str
    rows: list[Row]  # of students
    unowned: list[Row]  # of files whose owner nobody has named
    max_score: float
    has_roster: bool


class Week:
    """One column: a folder, or one for each section."""

    def __init__(self, name: str, folders: list[Folder]) -> None:
        self.name, self.folders, self.max_score = name, folders, folders[0].max_score
        self.weight = self.max_score
        self._has_unowned = any(folder.unowned for folder in folders)
        self._has_rosters = all(folder.has_roster for folder in folders)
        self._rows: dict[str, list[tuple[Row, Folder]]] = defaultdict(list)
        for folder in folders:
            for row in folder.rows:
                self._rows[row.srn.upper()].append((row, folder))
        self._refuse_disagreement()

    def mark(self, srn: str) -> Mark:
        rows = [row for row, _ in self._rows.get(srn.upper(), ())]
        # Every section's TA may have used the whole course's roster.
        if handed_in := [row for row in rows if not row.lacks_a_file]:
            return "needs-review" if handed_in[0].score is None else handed_in[0].score
        if self._has_unowned or any(_may_have_a_file(row) for row in rows):
            return "needs-review"
        if not rows and self._has_rosters:
            return "not-listed"
        return next((row.score or 0 for row in rows if row.status != "missing"), "missing")

    def _refuse_disagreement(self) -> None:
        mend = "If they are different weeks, name them, as in week5=DIR week6=DIR."
        for other in self.folders:
            if other.max_score != self.max_score:
                raise UserError(
                    f"{self.folders[0].path} is out of {self.max_score:g} and {other.path} out of "
                    f"{other.max_score:g}, yet both are {self.name}. Give them the same "
                    f"settings.toml. {mend}"
                )
        twice = []
        for found in self._rows.values():
            marked = [(r, f) for r, f in found if r.rubric_scores or not r.lacks_a_file]
            if len(marked) > 1:
                places = " and ".join(f"{_mark_or_status(r)} in {f.path}" for r, f in marked)
                twice.append(f"  {marked[0][0].srn}: {places}")
        if twice:
            more = [f"  and {len(twice) - _MOST_NAMED:,} more"] if twice[_MOST_NAMED:] else []
            advice = f"{mend} If not, drop one of each with override --ignore or --undo."
            lead = f"Some students have two marks for {self.name}, so nothing was written:"
            raise UserError("\n".join([lead, *twice[:_MOST_NAMED], *more, advice]))


def _may_have_a_file(row: Row) -> bool:
    return row.score is None or row.has_note(
        "may-be-theirs", "worksheet-shows-submission", "may-be-left-out", "some-file-has-no-owner"
    )


def _mark_or_status(row: Row) -> str:
    return row.status if row.score is None else f"{row.score:g}"


class Total(NamedTuple):
    points: float
    most: float
    dropped: list[str]  # the weeks that do not count


class Record(NamedTuple):
    """One student's semester."""

    srn: str
    name: str
    section: str
    marks: list[Mark]  # by week
    total: Total | None  # None while a week is undecided


class Semester(NamedTuple):
    weeks: list[Week]
    records: list[Record]
    best: int | None


def add_up(weeks: list[Week], best: int | None, zero_unlisted: bool) -> Semester:
    rows = defaultdict(list)
    for row in (row for week in weeks for folder in week.folders for row in folder.rows):
        rows[row.srn.upper()].append(row)
    undecided = {"needs-review"} if zero_unlisted else {"needs-review", "not-listed"}
    records = []
    for srn, own in sorted(rows.items()):
        marks = [week.mark(srn) for week in weeks]
        total = _total(weeks, marks, best or len(weeks)) if undecided.isdisjoint(marks) else None
        name = next((row.name for row in reversed(own) if row.name), "")
        section = next((row.section for row in reversed(own) if row.section), "")
        records.append(Record(own[0].srn, name, section, marks, total))
    return Semester(weeks, records, best)


def _total(weeks: list[Week], marks: list[Mark], count: int) -> Total:
    """Of the `count` weeks that together give the highest percentage."""
    points = {
        week: 0 if isinstance(mark, str) else mark / week.max_score * week.weight
        for week, mark in zip(weeks, marks)
    }

    def share(chosen: list[Week]) -> float:
        return sum(points[week] for week in chosen) / sum(week.weight for week in chosen)

    def best_against(target: float) -> list[Week]:
        gains = {week: round(points[week] - target * week.weight, 9) for week in weeks}
        return sorted(weeks, key=lambda week: (-gains[week], -week.weight))[:count]

    # With unequal weights, the weeks of highest percentage need not be the best together.
    chosen = best_against(0)
    while share(better := best_against(share(chosen))) > share(chosen) + 1e-12:
        chosen = better
    dropped = [week.name for week in weeks if week not in chosen]
    return Total(sum(points[week] for week in chosen), sum(week.weight for week in chosen), dropped)
