"""The account that a student gets of their whole mark. It draws on no note for staff."""

from collections.abc import Iterator

from leafgrade.model import Row, Standings
from leafgrade.notes import Note, NoteKind
from leafgrade.reports.text import counted, number

_ON_FILES: dict[NoteKind, str] = {
    "counted": "The file that counted is {file}.",
    "chosen-by-staff": "More than one file came under your id, and course staff chose this one.",
    "ignored-by-staff": "Course staff set aside a file that came under your id.",
    "own-deadline": "Your own deadline is {text}.",
    "late": "It was late, which costs nothing in this lab.",
    "late-waived": "It was late, and course staff waived the penalty.",
}
_WHY_NOT: dict[NoteKind, str] = {
    "blank": "it is the skeleton, with nothing filled in",
    "unrelated": "it is not based on this lab's skeleton",
    "not-named": "another file is named with your id",
    "notebook-beside-script": "a .py file comes before a notebook",
    "later-attempt": "a later attempt took its place",
    "newer-version": "a newer version took its place",
    "removed": "it was taken out of the submission",
    "readable-copy-given": "it could not be read, and a readable copy took its place",
    "late-and-lower": "it was late, and would have lowered your mark",
}


def about_the_files(row: Row) -> Iterator[str]:
    for note in row.told:
        file = f"{note.file} (handed in {note.text})" if note.text else note.file
        if note.kind in _WHY_NOT:
            yield f"{file} did not count: {_WHY_NOT[note.kind]}."
        elif note.kind in _ON_FILES:
            yield _ON_FILES[note.kind].format(file=file, text=note.text)
    if row.lacks_a_file and not _told(row, "ignored-by-staff"):
        yield "No file was received from you."


def about_the_sum(row: Row, standings: Standings) -> Iterator[str]:
    """Nothing, where the file's mark is the whole mark."""
    is_more = row.overridden or row.penalty or row.adjustment or standings.rubric
    if is_more and row.raw_score is not None and row.result:
        most = round(sum(standings.points.values()), 2)
        yield f"Your file earned {number(row.raw_score)} of {number(most)}."
    if row.penalty:
        days = _told(row, "days-late")
        reason = f", for {counted(int(days.figures[0]), 'day')}" if days else ""
        yield f"A late penalty of {number(row.penalty)} was taken off{reason}."
    for item, most in standings.rubric.items():
        mark = row.rubric_scores.get(item)
        yield f"{item}: " + ("not marked yet." if mark is None else f"{mark:g} of {most:g}.")
    if row.overridden:
        set_to = _told(row, "mark-set")
        yield f"Course staff set this mark{f' to {set_to.figures[0]:g}' if set_to else ''}."
    if row.adjustment:
        yield f"Course staff adjusted the mark by {row.adjustment:+g}."


def _told(row: Row, kind: NoteKind) -> Note | None:
    return next((note for note in row.told if note.kind == kind), None)
