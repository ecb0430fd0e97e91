"""Notes in words: what happened to a row, and the command that settles it."""

import shlex
from collections.abc import Iterable

from leafgrade.notes import Decision, Note, NoteKind
from leafgrade.reports.text import counted, safe

# {0} and {1} are a note's figures. {override} and {why} begin and end a command to paste.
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
    "on-time-counts": "The on-time attempt counts; a late one would give {0:g}.",
    "named-for-another": "Handed in a file named for {srns}.",
    "file-went-to-another": (
        "Its file has gone, and an identical one has come for {srns}. If you renamed it, override "
        "with --ignore."
    ),
    "may-belong-to": "It may belong to {either}.",
    "say-whose": "Say whose it is: {override} --srn {likely_id} {why} (or --ignore to drop it).",
    "name-the-members": (
        "Give `grade` a --roster with a Group column, or name each member, or the one student "
        "whose it is: {override} --srn REAL_ID --srn REAL_ID {why}"
    ),
    "may-be-theirs": "The row {srns} may be theirs.",
    "may-be-in-team": "No file came under this id, but it may be in a team: settle {srns} first.",
    "may-be-left-out": "Their file could be in {file}, which `grade` left out.",
    "some-file-has-no-owner": "A file of no sure owner, as in the row {srns}, could be theirs.",
    "worksheet-shows-submission": (
        "The worksheet shows a submission or a draft that is in no download. Download it and "
        "grade it, or set a mark: {override} --score MARK {why}"
    ),
    "would-get": "{file} would get {0:g}.",
    "has-no-mark": "{file} has no mark yet.",
    "more-files": "There are {0:g} more.",
    "choose-a-file": (
        "Nothing says which counts. Choose one, such as: {override} --file {quoted_file} {why}"
    ),
    "two-accounts": (
        "More than one account handed in under this id. Give the other student theirs: "
        "{override} --file FILE --srn REAL_ID {why}"
    ),
    "not-read": "{file} was not read: {text}.",
    "set-a-mark": (
        "Grade a readable copy in its place, or set a mark: {override} --score MARK {why}"
    ),
    "not-graded-yet": "Not graded yet. Run `leafgrade grade` again to get its mark.",
    "machine-fault": (
        "The grader failed on it, not the student: {text}. Run `leafgrade grade` again to get its "
        "mark."
    ),
    "did-not-load": "{text}{in_brackets}.",
    "no-code": "No .py file or notebook was handed in: {file} is {text}.",
    "other-lab": (
        "It is a solution to another lab, {text}. Grade the right file in its place, or set a "
        "mark: {override} --score MARK {why}"
    ),
    "other-version": (
        "{text} As it is, it earns {0:g}. Mend that in a copy, see what `leafgrade explain` gives "
        "the copy, and set the mark: {override} --score MARK {why}"
    ),
    "helper-with-no-owner": (
        "It imports {file}, which lies among other students' files. If that is theirs, give it to "
        "them with --srn and grade again. If not: {override} --srn {quoted_row} {why}"
    ),
    "better-file": "{file} would get {0:g}. To count it: {override} --file {quoted_file} {why}",
    "better-on-other-version": "{file} might do better. {text}",
    "same-as-ignored": "Staff ignored an identical file in the row {srns}.",
    "dismiss": "If all is well: {override} --srn {quoted_row} {why}",
    "override": "Override: {decision}.",
    "changed-since-override": "The submission has changed since the override.",
    "file-earns": "The file earns {0:g}.",
    "maximum-changed": "The maximum has changed since: it was set out of {0:g}.",
    "repeat-or-undo": "Override it again, or take it back: {override} --undo {why}",
    "confirm-or-undo": "If it still holds: {override} --srn {quoted_row} {why} (or else --undo).",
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
        "settings.toml; for loose files, use override --adjust."
    ),
    "unused-waivers": "No row has the id of these waivers: {srns}.",
    "add-out": "Add `--out {file}` to the commands in the notes, or run them in that folder.",
    "edit-kept": "You had edited {file}. Your version is kept as {text}.",
    "being-graded": (
        "Another command is writing to this folder. These are the marks from before it began, and "
        "no absentee gets a 0."
    ),
}
WORDS = _ON_ROWS | _ON_FILES | _ON_RUNS


def sentence(note: Note, row: str = "") -> str:
    return WORDS[note.kind].format(
        *note.figures,
        row=row,
        quoted_row=shlex.quote(row),
        file=note.file,
        quoted_file=shlex.quote(note.file),
        in_brackets=note.file and f" ({note.file})",
        text=note.text,
        srns=", ".join(note.srns),
        either=" or ".join(note.srns),
        students=counted(len(note.srns), "student"),
        likely_id=shlex.quote(note.srns[0]) if note.srns else "REAL_ID",
        decision=note.decision and f"{action(note.decision)} ({note.decision.reason})",
        override=f"`leafgrade override {shlex.quote(row)}",
        why="--reason WHY`",
    )


def row_note(srn: str, notes: Iterable[Note]) -> str:
    return " ".join(sentence(note, srn) for note in notes)


def file_reasons(reasons: Iterable[Note]) -> str:
    return "; ".join(map(sentence, reasons))


def action(decision: Decision) -> str:
    if decision.undoes is not None:
        return f"decision {decision.undoes} undone"
    name, owners = decision.file.rpartition("/")[2], " and ".join(decision.owners)
    actions = [
        "ignored" if decision.ignored else "",
        f"{name or 'the file'} is {owners}'s" if owners else "",
        f"{name} counts" if name and not owners else "",
        "" if decision.score is None else f"mark set to {decision.score:g}",
        "" if decision.adjustment is None else f"mark adjusted by {decision.adjustment:+g}",
        "comment added" if decision.comment else "",
    ]
    return ", ".join(filter(None, actions))


def overrides_log(log: list[Decision]) -> str:
    lines = (
        f"{d.number}. {d.made_at}  {d.made_by}  {d.srn}: {action(d)} ({d.reason})" for d in log
    )
    return "".join(f"{safe(line)}\n" for line in lines)
