"""The pages about similar files, and the form that marks a pair as looked at."""

from itertools import chain
from typing import Any

from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import NotFound

from leafgrade.api.marks import ClassMarks
from leafgrade.api.open_folder import OpenFolder
from leafgrade.errors import UserError
from leafgrade.reports.shared_lines import by_function
from leafgrade.reports.similar import ShownGroup, ShownPair
from leafgrade.review.view import Paged, View
from leafgrade.runtime.student_code import StudentCode
from leafgrade.similar_model import SimilarFile, pair_key

_ROWS_A_PAGE = 100


def groups(marks: ClassMarks, view: View) -> dict[str, Any]:
    report = marks.similar.report
    shown = report.groups
    if section := view.get("section"):
        own = {row.srn for row in marks.standings.rows if row.section == section}
        shown = [group for group in shown if any(file.srn in own for file in group.files)]
    return {"report": report, "paged": Paged(shown, view, _ROWS_A_PAGE)}


def group(marks: ClassMarks, view: View) -> dict[str, Any]:
    report, number = marks.similar.report, view.number("group")
    if not 0 < number <= len(report.groups):
        raise NotFound("There is no such group now. Choose one from the list of similar files.")
    shown = report.groups[number - 1]
    pairs = Paged(shown.pairs, view, _ROWS_A_PAGE)
    nearest = Paged(shown.nearest, view, _ROWS_A_PAGE)
    return {
        "report": report,
        "group": shown,
        "paged": pairs,
        "nearest": nearest,
        "rows": marks.rows,
    }


def pair(marks: ClassMarks, view: View) -> dict[str, Any]:
    report = marks.similar.report
    one, other = (_file(marks, view.get(side), view.get(f"{side}_file")) for side in "ab")
    keys = pair_key(one.key, other.key)
    own = next((group for group in report.groups if all(k in group.by_key for k in keys)), None)
    if own:
        shown = own.pair(own.by_key[one.key], own.by_key[other.key])
    else:
        shown = ShownPair(one, other, None, "", report.looks.get(keys))
    skeleton = marks.standings.lab.skeleton
    return {
        "pair": shown,
        "group": own,
        "functions": by_function(_code(marks, one), _code(marks, other), skeleton),
        "next": _next_pair(report.groups[own.number - 1 :], keys) if own else None,
        "rows": marks.rows,
    }


def mark(folder: OpenFolder, form: MultiDict[str, str], view: View) -> str:
    """The form names the bytes that were seen, so a file that has changed since is not marked."""

    def checked(marks: ClassMarks) -> list[tuple[str, str]]:
        groups = marks.similar.report.groups
        known = {*chain(*(group.by_key for group in groups))}
        pairs = list(zip(form.getlist("one"), form.getlist("other")))
        for key in {*chain(*pairs)} - known:
            srn, _, digest = key.rpartition(":")
            if not _handed_in(marks, srn, digest):
                raise UserError("One of those files is no longer in the class. Look again.")
        return [pair_key(*keys) for keys in pairs]

    folder.mark_pairs(checked, as_seen=form["looked"] != "no")
    return view.again(**_next_address(form)) if form["looked"] == "next" else view.again()


def _next_address(form: MultiDict[str, str]) -> dict[str, str]:
    return {name: form.get(f"next_{name}", "") for name in ("a", "a_file", "b", "b_file")}


def _next_pair(groups: list[ShownGroup], keys: tuple[str, str]) -> ShownPair | None:
    """The first after this one that nobody has looked at."""
    own = [pair_key(pair.one.key, pair.other.key) for pair in groups[0].pairs]
    later = groups[0].pairs[own.index(keys) + 1 if keys in own else 0 :]
    waiting = chain(later, chain.from_iterable(group.pairs for group in groups[1:]))
    return next((pair for pair in waiting if not pair.look), None)


def _file(marks: ClassMarks, name: str, digest: str) -> SimilarFile:
    """With no digest, the one that is in a group, or else the one that counts."""
    row = marks.rows.get(name.upper())
    grouped = (file for group in marks.similar.report.groups for file in group.files)
    named = [file for file in grouped if file.srn.upper() == name.upper()]
    found = next((file for file in named if digest in ("", file.digest)), None)
    if found := found or _handed_in(marks, name, digest or (row.digest if row else "")):
        return found
    raise NotFound(f"There is no such file of {name or 'that student'} now. Choose two again.")


def _handed_in(marks: ClassMarks, srn: str, digest: str) -> SimilarFile | None:
    row = marks.rows.get(srn.upper())
    for own in marks.everyone.hand_ins[srn.upper()].submissions if row else ():
        if row and digest and own.digest == digest:
            counts = digest == row.digest
            return SimilarFile(
                row.srn, digest, (), "counts" if counts else "attempt", own.file.path
            )
    return None


def _code(marks: ClassMarks, file: SimilarFile) -> StudentCode:
    row = marks.rows.get(file.srn.upper()) if file.is_ours else None
    return marks.code_of(row, file.digest) if row else marks.similar.code_of(file)
