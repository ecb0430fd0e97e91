"""Turns a posted form into decisions, and says which page comes next."""

import re
from urllib.parse import quote

from msgspec.structs import replace
from werkzeug.datastructures import MultiDict

from leafgrade.api.decisions import Checker
from leafgrade.api.marks import ClassMarks
from leafgrade.api.open_folder import OpenFolder
from leafgrade.dates import deadline
from leafgrade.errors import UserError
from leafgrade.model import Row
from leafgrade.notes import Decision
from leafgrade.reports.text import some
from leafgrade.review.view import View
from leafgrade.tables.numbers import has_sign, typed_number, typed_whole_number

Form = MultiDict[str, str]
_TYPED = {
    "comment": "Comment",
    "line": "Line",
    "adjust": "Adjustment",
    "score": "Mark",
    "due": "Deadline",
    "days_late": "Days late",
    "reason": "Reason",
}


def save(folder: OpenFolder, form: Form, view: View) -> str:
    if "compare" in form:
        if len(srns := list(rows_seen(form))) != 2:
            raise UserError("Tick two students to compare their files.")
        return view.fresh("compare", a=srns[0], b=srns[1])
    decisions = folder.decide(lambda marks: _decisions(form, marks)).decisions
    done = f"{decisions[0].number}-{decisions[-1].number}" if decisions else ""
    if then := form.get("then"):
        return view.again(srn=then, done=done)
    if view.page == "student" and "undo" in form and len(decisions) == 1:
        view = view.of(srn=decisions[0].srn)  # what is typed next is meant for them
    if view.page == "student":
        with folder.marks() as (marks, _):
            if view.get("srn").upper() not in marks.rows:  # its file went to its owner
                return view.fresh("inbox", done=done)
    if view.page == "slips" and decisions:  # the list is long, and staff work down it
        return f"{view.again(done=done)}#{quote(decisions[0].srn)}"
    return view.again(done=done) + (f"#L{decisions[0].line}" if done and decisions[0].line else "")


def numbers_in(span: str, marks: ClassMarks) -> range:
    """The decisions of one save, from a text such as 12-35."""
    found = re.fullmatch(r"([1-9][0-9]{0,8})-([0-9]{1,9})", span)
    return range(int(found[1]), min(int(found[2]), len(marks.log)) + 1) if found else range(0)


def typed_text(form: Form) -> list[tuple[str, str]]:
    """To hand back, where the form itself can no longer be shown."""
    names = _TYPED | {key: key.removeprefix("item:") for key in form if key.startswith("item:")}
    return [(name, form[key]) for key, name in names.items() if form.get(key, "").strip()]


def _decisions(form: Form, marks: ClassMarks) -> list[Decision]:
    checker = Checker(marks)
    if "undo" in form:
        numbers = [n for n in numbers_in(form["undo"], marks) if n in marks.in_force]
        if not numbers:
            raise UserError("That has been undone already.")
        return checker.all_of(Decision(srn="", undoes=number) for number in reversed(numbers))
    draft, seen = _draft(form, marks), rows_seen(form)
    if draft == Decision(srn="", reason=draft.reason):
        if draft.reason or "then" not in form:
            raise UserError("There is nothing to save yet. Give a mark, a comment or an id.")
        return []
    if not seen:
        raise UserError("Tick at least one student.")
    checker.refuse_if_changed(seen)
    rows = [marks.rows[srn.upper()] for srn in seen]
    _refuse_to_level(draft, rows)
    return checker.all_of(replace(draft, srn=row.srn, line=_line(form, row, marks)) for row in rows)


def _refuse_to_level(draft: Decision, rows: list[Row]) -> None:
    """One mark for a group should not wipe out marks that were given one by one."""
    for item, mark in draft.rubric:
        marked = [row for row in rows if row.rubric_scores.get(item, mark) != mark]
        if marked and len({row.rubric_scores.get(item) for row in rows}) > 1:
            raise UserError(
                f"These already have another mark for {item}: {some([r.srn for r in marked])}. "
                "Untick them, or change each on its own page."
            )


def rows_seen(form: Form) -> dict[str, str]:
    """Each row that the form is about, with the version of it that the page showed."""
    split = (value.partition(":") for value in form.getlist("row"))
    return {srn: version for version, _, srn in split}


def _draft(form: Form, marks: ClassMarks) -> Decision:
    given = {key: form.get(key, "").strip() for key in _TYPED}
    if given["adjust"] and given["score"]:
        raise UserError("Either adjust the mark or set it, not both.")
    if has_sign(given["score"]):
        raise UserError("A set mark is the whole mark, and has no sign. Use Adjust for that.")
    comment = "\n\n".join(filter(None, [*form.getlist("earlier"), given["comment"]]))
    if given["line"] and not comment:
        raise UserError("Write a comment for that line, or clear its number.")
    return Decision(
        srn="",
        reason=given["reason"],
        comment=comment,
        rewords=form.get("rewords", type=int),
        rubric=_changed_items(form, marks.settings.rubric),
        adjustment=typed_number("Adjust", given["adjust"]) or None if given["adjust"] else None,
        score=typed_number("The mark", given["score"]) if given["score"] else None,
        due=deadline(given["due"]) if given["due"] else None,
        days_late=typed_whole_number("Days late", given["days_late"])
        if given["days_late"]
        else None,
        file=form.get("file", ""),
        owners=tuple(owner for owner in form.getlist("owner") if owner.strip()),
        ignored="ignore" in form,
    )


def _changed_items(form: Form, rubric: dict[str, float]) -> tuple[tuple[str, float | None], ...]:
    changed = []
    for key in (key for key in form if key.startswith("item:")):
        item, text = key.removeprefix("item:"), form[key].strip()
        if text == form.get(f"was:{item}", ""):
            continue
        changed.append((item, typed_number(item, text, out_of=rubric.get(item)) if text else None))
    return tuple(changed)


def _line(form: Form, row: Row, marks: ClassMarks) -> int:
    """The form has the line within its file or cell, and where that one starts."""
    if not form.get("line", "").strip():
        return 0
    code, first = marks.code_of(row, row.digest), form.get("piece", 1, type=int)
    line = first + typed_whole_number("The line", form["line"]) - 1
    is_there = code.text and first <= line <= len(code.lines)
    if not is_there or code.locate(line)[1] != line - first + 1:
        raise UserError(f"The file has no line {form['line']}. Click a line's number, or clear it.")
    return line
