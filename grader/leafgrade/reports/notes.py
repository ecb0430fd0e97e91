"""Notes in words: what happened to a row, a file or a run."""

from collections.abc import Iterable

from leafgrade.model import Row
from leafgrade.notes import Decision, Note, NoteKind
from leafgrade.reports.advice import advice
from leafgrade.reports.text import counted, number, safe

# {0} and {1} are a note's figures. One with no words here has only its advice.
_ON_ROWS: dict[NoteKind, str] = {
    "no-id": "It has no student id in its name.",
    "several-ids": "It has more than one student id in its name.",
    "anothers-account-name": "It is named for {srns}, but bears another student's account name.",
    "inside-anothers-folder": "It is named for {srns}, who has a file outside {file}.",
    "account-with-no-id": "{text} handed in a file with no student id in its name.",
    "account-with-other-ids": "{text} handed in a file named for {srns}.",
    "not-on-roster": "{row} is not on the roster.",
    "team-with-no-members": "{text} may be a team, and the roster does not list its members.",
    "late": "Late.",
    "late-waived": "Late; the penalty is waived.",
    "late-penalty": "Late: {0:g} less a penalty of {1:g}.",
    "lateness-unknown": "Lateness is unknown, so nothing is taken off.",
    "days-late": "Days late: {0:g}.",
    "say-how-late": "It is late, and the platform does not say by how much. It earns {0:g}.",
    "on-time-counts": "The on-time attempt counts; a late one would give {0:g}.",
    "earlier-attempt-counts": "An earlier attempt counts; the latest would give {0:g}.",
    "named-for-another": "Handed in a file named for {srns}.",
    "file-went-to-another": (
        "Its file has gone, and an identical one has come for {srns}. If you renamed it, override "
        "with --ignore."
    ),
    "may-belong-to": "It may belong to {either}.",
    "may-be-theirs": "The row {srns} may be theirs.",
    "may-be-in-team": "No file came under this id, but it may be in a team: settle {srns} first.",
    "may-be-left-out": "Their file could be in {file}, which `grade` left out.",
    "some-file-has-no-owner": "A file of no sure owner, as in the row {srns}, could be theirs.",
    "worksheet-shows-submission": (
        "The worksheet shows a submission or a draft that is in no download."
    ),
    "would-get": "{file} would get {0:g}.",
    "has-no-mark": "{file} has no mark yet.",
    "more-files": "There are {0:g} more.",
    "choose-a-file": "Nothing says which counts.",
    "two-accounts": "More than one account handed in under this id.",
    "not-read": "{file} was not read: {text}.",
    "not-graded-yet": "Not graded yet.",
    "machine-fault": "The grader failed on it, not the student: {text}.",
    "did-not-load": "{text}{in_brackets}.",
    "no-code": "No .py file or notebook was handed in: {file} is {text}.",
    "other-lab": "It is a solution to another lab, {text}.",
    "other-version": "{text} As it is, it earns {0:g}.",
    "helper-with-no-owner": "It imports {file}, which lies among other students' files.",
    "better-file": "{file} would get {0:g}.",
    "given-and-set-aside": "Staff gave it {file}, but a file named with its id counts.",
    "better-on-other-version": "{file} might do better. {text}",
    "same-as-ignored": "Staff ignored an identical file in the row {srns}.",
    "override": "Override: {decision}.",
    "changed-since-override": "The submission has changed since the override.",
    "file-earns": "The file earns {0:g}.",
    "maximum-changed": "The maximum has changed since: it was set out of {0:g}.",
    "unmarked": "Not marked yet: {srns}. So far it has {0:g}.",
    "above-rubric": "The mark for {srns} is above the rubric's maximum. Mark it again.",
    "changed-since-rubric": "The submission has changed since it was marked by hand.",
    "rubric-since-set-mark": (
        "Its mark was set at {0:g}, and hand marks of {1:+g} came later. With them it would be "
        "{2:g}."
    ),
    "comment-on-replaced-file": "A comment is on a line of a file that no longer counts.",
    "decision-waits": "A decision on it has not reached the marks yet. Try again shortly.",
}
_ON_FILES: dict[NoteKind, str] = {
    "not-code": "{text}",
    "blank": "a blank skeleton",
    "unrelated": "not based on this lab's skeleton, and another file is",
    "helper": "a helper of another file",
    "not-named": "another file of the same student is named with their id",
    "notebook-beside-script": "a notebook, and the same student has a .py file",
    "later-attempt": "superseded by a later attempt",
    "newer-version": "replaced by a newer version",
    "removed": "removed from its folder",
    "identical": "the same as {file}",
    "readable-copy-given": "a readable copy was given",
    "late-and-lower": "a late attempt that would lower the on-time mark",
    "one-of-several": "one of several for {srns}",
    "staff-chose-another": "staff chose another file",
    "ignored-by-staff": "ignored by staff: {text}",
}
_ON_RUNS: dict[NoteKind, str] = {
    "lab-chosen": "The code is that of the lab {text}, so that lab's tests are used.",
    "table-given": "{file} is a table, not a submission. Give a class list with --roster.",
    "download-left-out": (
        "Left out {file}: what lies there now may be another assignment's. To add it, name it."
    ),
    "solutions-left-out": (
        "Left out {file}: it holds solutions to this lab, but may be another assignment's now. To "
        "add it, name it. Until then, or until it is moved away, no absentee is exported as 0."
    ),
    "files-left-out": (
        "Left out of {file}: new files that do not answer this lab, such as {srns}. To add them, "
        "name it."
    ),
    "roster-left-out": (
        "Kept the earlier roster: {file} has changed so that it may be another assignment's. To "
        "use it, give it as --roster."
    ),
    "roster-ids-differ": (
        "No participant id in the roster matches the download. Moodle numbers each assignment "
        "afresh: give this assignment's grading worksheet as --roster."
    ),
    "lateness-unknown-for": (
        "Lateness is unknown for {students}, so no penalty is taken. For Moodle, give the grading "
        "worksheet as --roster; for Blackboard, Brightspace or Gradescope, set `due` in "
        "settings.toml; for loose files, use override --days-late."
    ),
    "unused-waivers": "No row has the id of these waivers: {srns}.",
    "python-not-used": "Files that need Python {file} still wait for review. {text}.",
    "sandbox-changed": "The sandbox was {file} and is now {text}, so every file was graded again.",
    "edit-kept": "You had edited {file}. Your version is kept as {text}.",
    "edit-not-used": "You have edited {file}, which is never read. Use `override` or `enter`.",
    "being-graded": (
        "Another command is writing to this folder. These are the marks from before it began, and "
        "no absentee gets a 0."
    ),
    "logged-for-later": (
        "Another command is writing to this folder. Decisions are kept, and reach marks.csv and "
        "the feedback when it ends or, if it is stopped, with the next command or page."
    ),
    "not-written": (
        "{text}. Decisions are kept, so do not repeat them. Close the file in other programs and "
        "check the disk; the next command or page then brings it up to date."
    ),
}
WORDS = _ON_ROWS | _ON_FILES | _ON_RUNS


def sentence(note: Note, row: str = "") -> str:
    return WORDS.get(note.kind, "").format(
        *note.figures,
        row=row,
        file=note.file,
        in_brackets=note.file and f" ({note.file})",
        text=note.text,
        srns=", ".join(note.srns),
        either=" or ".join(note.srns),
        students=counted(len(note.srns), "student"),
        decision=note.decision and _with_reason(note.decision),
    )


def facts(row: Row) -> str:
    return " ".join(filter(None, (sentence(note, row.srn) for note in row.notes)))


def row_note(row: Row, out: str) -> str:
    """The facts, and each command that would settle the row."""
    parts = []
    for note in row.notes:
        parts.append(sentence(note, row.srn))
        if settles := advice(note, row.srn, out):
            parts.append(f"{settles.lead}: `{settles.command}`")
    return " ".join(filter(None, parts))


def file_reasons(reasons: Iterable[Note]) -> str:
    return "; ".join(map(sentence, reasons))


def action(decision: Decision) -> str:
    if decision.undoes is not None:
        return f"decision {decision.undoes} undone"
    actions = [
        "ignored" if decision.ignored else "",
        _about_files(decision),
        "" if decision.score is None else f"mark set to {decision.score:g}",
        *(f"{item} {number(mark) or 'cleared'}" for item, mark in decision.rubric),
        "" if decision.adjustment is None else f"mark adjusted by {decision.adjustment:+g}",
        f"due {decision.due:%Y-%m-%d %H:%M}" if decision.due else "",
        "" if decision.days_late is None else f"{counted(decision.days_late, 'day')} late",
        _about_a_comment(decision),
    ]
    return ", ".join(filter(None, actions))


def _about_files(decision: Decision) -> str:
    # Two files can have one name, and one path can have had two files.
    path = "/".join(decision.file.split("/")[-2:])
    file = f"{path} [{decision.digest[:8]}]" if path and decision.digest else path
    if decision.dismisses_a_flag and not file:
        return "confirmed as it stands"
    if decision.owners:
        return f"{file or 'the file'} is {' and '.join(decision.owners)}'s"
    return file and f"{file} counts"


def _about_a_comment(decision: Decision) -> str:
    if decision.rewords:
        return "comment reworded" if decision.comment else "comment removed"
    if decision.comment:
        return "comment added to a line" if decision.line else "comment added"
    return ""


def _with_reason(decision: Decision) -> str:
    return f"{action(decision)} ({decision.reason})" if decision.reason else action(decision)


def log_line(decision: Decision) -> str:
    who = f"{decision.number}. {decision.made_at}  {decision.made_by}  {decision.srn}"
    return f"{safe(f'{who}: {_with_reason(decision)}')}\n"
