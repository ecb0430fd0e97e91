"""Rewrites marks.csv, index.html, feedback/ and overrides.log from the gradebook."""

from collections.abc import Iterator

from leafgrade.gradebook.outputs import write_outputs
from leafgrade.gradebook.store import Gradebook, Marks
from leafgrade.marks.standings import standings
from leafgrade.model import Standings, Status
from leafgrade.reports.files import render_all
from leafgrade.reports.text import safe


def publish(book: Gradebook) -> Standings:
    """Also tells the TA whose marks have moved since they were last written."""
    current = standings(book, book.read_settings())
    for path, kept_as in write_outputs(book, _files(book, current)):
        print(safe(f"You had edited {book.out / path}. Your version is kept as {kept_as}."))
    marks: Marks = {row.srn: (row.status, row.score) for row in current.rows}
    _print_moves(book.published_marks(), marks)
    book.save_published_marks(marks)
    return current


def _files(book: Gradebook, current: Standings) -> Iterator[tuple[str, bytes]]:
    yield from render_all(current, book.source)
    lines = [
        safe(f"{number}. {d.at}  {d.by}  {d.srn}: {d.action} ({d.reason})") + "\n"
        for number, d in enumerate(book.decisions(), 1)
    ]
    if lines:
        yield "overrides.log", "".join(lines).encode()


def _print_moves(before: Marks, after: Marks) -> None:
    moved = [srn for srn, mark in before.items() if after.get(srn) != mark]
    if moved:
        print(f"\nMarks that moved: {len(moved):,}")
    for srn in moved:
        print(safe(f"  {srn}: {_words(before[srn])} -> {_words(after.get(srn))}"))


def _words(mark: tuple[Status, float | None] | None) -> str:
    if mark is None:
        return "no row"
    status, score = mark
    if score is None:
        return status
    return f"{score:g}" if status == "graded" else f"{score:g} ({status})"
