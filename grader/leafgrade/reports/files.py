"""Every file of the output folder that is derived from the standings."""

from collections.abc import Callable, Iterable, Iterator

from leafgrade.model import Row, Standings
from leafgrade.reports.feedback import as_text
from leafgrade.reports.findings import NO_CODE, feedback_for
from leafgrade.reports.marks_csv import marks_csv
from leafgrade.reports.pages import class_page, feedback_page
from leafgrade.runtime.student_code import StudentCode

CodeOf = Callable[[str], StudentCode]  # by the submission's digest
CLASS_FILES = ("marks.csv", "index.html")
FEEDBACK_SUFFIXES = (".txt", ".html")


def output_files(
    standings: Standings, rows: Iterable[Row], code_of: CodeOf
) -> Iterator[tuple[str, bytes]]:
    """Paths and contents: the class's files, and the feedback of `rows`."""
    yield "marks.csv", _encoded(marks_csv(standings))
    for row in rows:
        yield from zip(feedback_paths(row.srn), feedback_files(standings, row, code_of).values())
    yield "index.html", _encoded(class_page(standings, code_of))


def feedback_paths(srn: str) -> list[str]:
    return [f"feedback/{srn}{suffix}" for suffix in FEEDBACK_SUFFIXES]


def feedback_files(standings: Standings, row: Row, code_of: CodeOf) -> dict[str, bytes]:
    """By their suffix. Until a row is decided, its file may be another student's."""
    code = code_of(row.digest) if row.result and row.status != "needs-review" else NO_CODE
    feedback = feedback_for(standings.lab, standings.points, row, code)
    texts = as_text(feedback), feedback_page(feedback, code)
    return dict(zip(FEEDBACK_SUFFIXES, map(_encoded, texts)))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # a file's name can hold lone surrogates
