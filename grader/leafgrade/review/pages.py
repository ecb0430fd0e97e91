"""What each page shows. Its template has the same name."""

from typing import Any

from msgspec.structs import replace
from werkzeug.exceptions import NotFound

from leafgrade.api.decisions import version_of
from leafgrade.api.marks import ClassMarks
from leafgrade.gradebook.file_option import shortest_name
from leafgrade.model import Row
from leafgrade.notes import Decision, NoteKind
from leafgrade.reports import groups as grouping
from leafgrade.reports.findings import feedback_for
from leafgrade.reports.hints import near_misses
from leafgrade.reports.listing import as_given
from leafgrade.reports.overview import needing_decisions, overview_of
from leafgrade.review.forms import numbers_in
from leafgrade.review.view import Paged, View
from leafgrade.runtime.student_code import title
from leafgrade.similarity.source import readable

Context = dict[str, Any]
_QUESTIONS_A_PAGE = 10
_ROWS_A_PAGE = 100
_SLIPS_A_PAGE = 25
_MOST_FILES = 20
_MOST_ABSENT = 500
# Along with another row, or by grading again.
_SETTLED_ELSEWHERE: list[NoteKind] = ["may-be-in-team", "some-file-has-no-owner", "not-graded-yet"]


def frame(marks: ClassMarks, view: View) -> Context:
    """What every page has."""
    standings = marks.standings
    saved = [marks.log[number - 1] for number in numbers_in(view.get("done"), marks)]
    return {
        "view": view,
        "standings": standings,
        "titles": standings.lab.mistake_titles | {grouping.UNRECOGNISED: "Cause not recognised"},
        "sections": sorted({row.section for row in standings.rows} - {""}),
        "questions": _questions(marks, view),
        "ungraded": sum(row.has_note("not-graded-yet") for row in standings.rows if not row.result),
        "saved": saved,
        "saved_row": marks.rows.get((saved[0].owners or [saved[0].srn])[0].upper())
        if saved
        else None,
        "in_force": marks.in_force,
        "code_of": marks.code_of,
        "teammates": marks.teammates,
        "causes_of": grouping.causes_of,
        "version_of": version_of,
    }


def inbox(marks: ClassMarks, view: View) -> Context:
    rows = View("inbox", {"section": view.get("section")}).rows(marks)
    return {
        "paged": Paged(_questions(marks, view), view, _QUESTIONS_A_PAGE),
        "absent": _absent(marks),
        "near_misses": near_misses(rows, marks.standings.points),
        "to_mark": [row for row in rows if row.waits_for_hand_marks],
        "shown": (shown := replace(marks.standings, rows=rows)),
        "overview": overview_of(shown),
    }


def students(marks: ClassMarks, view: View) -> Context:
    return {
        "paged": Paged(view.rows(marks), view, _ROWS_A_PAGE),
        "causes": grouping.by_cause(marks.standings.rows),
        "earlier": grouping.earlier_comments(marks.standings.rows, like=None),
    }


def student(marks: ClassMarks, view: View) -> Context:
    row = _row(marks, view.get("srn"))
    code = marks.code_of(row, row.digest)
    hand_in = marks.everyone.hand_ins[row.srn.upper()]
    files = [submission for submission in hand_in.submissions if submission.digest][-_MOST_FILES:]
    behaviour = grouping.behaviour_of(row)
    alike = (other for other in marks.standings.rows if grouping.behaviour_of(other) == behaviour)
    return {
        "row": row,
        "code": code,
        "given": as_given(code, marks.standings.lab.skeleton),
        "pieces": [(first, title(piece)) for first, piece in zip(code.first_lines, code.pieces)],
        # Staff see what is known of an undecided row too.
        "feedback": feedback_for(marks.standings, replace(row, status="graded"), code),
        **_neighbours(marks, view, row),
        "files": [(shortest_name(file, hand_in.submissions), file) for file in files],
        "history": _history(marks, row, hand_in.decisions),
        "similar": [
            g for g in marks.similar.report.groups if any(f.srn == row.srn for f in g.files)
        ],
        "alike": sum(1 for _ in alike) if behaviour else 0,
        "absent": _absent(marks) if row.needs_a_decision else [],
        "earlier": grouping.earlier_comments(marks.standings.rows, like=row),
    }


def _neighbours(marks: ClassMarks, view: View, row: Row) -> Context:
    """A save can take a student out of the filter, yet Previous should lead back to them."""
    since = min(view.number("since") or len(marks.log) + 1, len(marks.log) + 1)
    matching = {other.srn for other in view.matching(marks)}
    kept = matching | {row.srn} | {decision.srn for decision in marks.log[since - 1 :]}
    rows = view.in_order([other for other in marks.standings.rows if other.srn in kept])
    at = next(at for at, other in enumerate(rows) if other is row)
    before, after = rows[:at], [other for other in rows[at + 1 :] if other.srn in matching]
    is_queue = view.get("unmarked") or view.get("status") == "to-mark"
    skipped = [other for other in before if other.srn in matching] if is_queue else []
    return {
        "since": since,
        "position": (at + 1, at + 1 + len(after)),
        "previous": before[-1] if before else None,
        "next": next(iter(after or skipped), None),
    }


def groups(marks: ClassMarks, view: View) -> Context:
    rows = view.rows(marks)
    if view.get("by") == "cause":
        found = [({"cause": cause}, own) for cause, own in grouping.by_cause(rows).items()]
    else:
        found = [({"like": own[0].srn}, own) for own in grouping.by_behaviour(rows)]
    return {"paged": Paged(found, view, _ROWS_A_PAGE)}


def group(marks: ClassMarks, view: View) -> Context:
    rows = [row for row in view.rows(marks) if not row.is_undecided]
    if not rows:
        raise NotFound("No file is in this group now. Choose one from the list of groups.")
    code = marks.code_of(rows[0], rows[0].digest)
    return {
        "rows": rows,
        "code": code,
        "given": as_given(code, marks.standings.lab.skeleton),
        "feedback": feedback_for(marks.standings, rows[0], code),
        "earlier": grouping.earlier_comments(marks.standings.rows, like=rows[0]),
    }


def slips(marks: ClassMarks, view: View) -> Context:
    found = near_misses(view.rows(marks), marks.standings.points)
    return {"paged": Paged(found, view, _SLIPS_A_PAGE), "gain": marks.gain}


def compare(marks: ClassMarks, view: View) -> Context:
    sides, unknown = [], []
    for side in "ab":
        srn = view.get(side).strip()
        if row := marks.rows.get(srn.upper()):
            submissions = marks.everyone.hand_ins[srn.upper()].submissions
            own = {each.digest: each.file.path for each in submissions if each.digest}
            usual = row.digest or (row.rivals[0].digest if row.rivals else "")
            asked = view.get(f"{side}_file")
            sides.append({"row": row, "files": own, "digest": asked if asked in own else usual})
        else:
            sides.append({})
            unknown += [srn] if srn else []
    return {"sides": sides, "unknown": unknown, "readable": readable}


def log(marks: ClassMarks, view: View) -> Context:
    return {"paged": Paged(marks.log[::-1], view, _ROWS_A_PAGE), "rows": marks.rows}


def _questions(marks: ClassMarks, view: View) -> list[Row]:
    """A file with no owner has no section, so every section sees it."""
    rows, section = needing_decisions(marks.standings.rows), view.get("section")
    rows = [row for row in rows if row.lacks_an_owner or not row.has_note(*_SETTLED_ELSEWHERE)]
    return [row for row in rows if not section or row.section in (section, "")]


def _absent(marks: ClassMarks) -> list[Row]:
    return [row for row in marks.standings.rows if row.lacks_a_file][:_MOST_ABSENT]


def _row(marks: ClassMarks, srn: str) -> Row:
    if srn.upper() not in marks.rows:
        raise NotFound(
            f"There is no row {srn} now. Its files may have gone to another: see the log."
        )
    return marks.rows[srn.upper()]


def _history(marks: ClassMarks, row: Row, on_the_row: list[Decision]) -> list[Decision]:
    """The newest first, with those that were undone."""
    numbers = {decision.number for decision in on_the_row}
    own = (d for d in marks.log if d.srn == row.srn or row.srn in d.owners or d.number in numbers)
    return [decision for decision in own if decision.undoes is None][::-1]
