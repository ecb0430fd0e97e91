"""Every file of the output folder that is derived from the standings."""

from collections.abc import Callable, Iterable, Iterator

from leafgrade.model import Row, Standings
from leafgrade.notes import Decision
from leafgrade.reports.feedback import as_text
from leafgrade.reports.findings import NO_CODE, feedback_for
from leafgrade.reports.marks_csv import header_line, row_line
from leafgrade.reports.notes import log_line
from leafgrade.reports.pages import class_page, feedback_page
from leafgrade.reports.similar import SimilarReport
from leafgrade.runtime.student_code import StudentCode

CodeOf = Callable[[str], StudentCode]  # by the submission's digest
OutputFile = tuple[str, bytes]  # its path and its content
CLASS_FILES = ("marks.csv", "index.html")
FEEDBACK_SUFFIXES = (".txt", ".html")


class OutputFiles:
    """Of one class under one set of settings. A line is worded once, and kept for the next time."""

    def __init__(self) -> None:
        self._marks: dict[str, tuple[Row, bytes]] = {}
        self._log: list[bytes] = []

    def of(
        self, standings: Standings, rows: Iterable[Row], code_of: CodeOf
    ) -> Iterator[OutputFile]:
        """marks.csv, and the feedback of `rows`."""
        lines = [header_line(standings)]
        for row in standings.rows:
            if row.srn not in self._marks or self._marks[row.srn][0] is not row:
                self._marks[row.srn] = row, row_line(row, standings)
            lines.append(self._marks[row.srn][1])
        yield "marks.csv", b"".join(lines)
        for row in rows:
            contents = feedback_files(standings, row, code_of).values()
            yield from zip(feedback_paths(row.srn), contents)

    def log(self, decisions: list[Decision]) -> list[OutputFile]:
        self._log += [log_line(decision).encode() for decision in decisions[len(self._log) :]]
        return [("overrides.log", b"".join(self._log))] if decisions else []


def class_report(standings: Standings, code_of: CodeOf, similar: SimilarReport) -> OutputFile:
    return "index.html", _encoded(class_page(standings, code_of, similar))


def feedback_paths(srn: str) -> list[str]:
    return [f"feedback/{srn}{suffix}" for suffix in FEEDBACK_SUFFIXES]


def feedback_files(standings: Standings, row: Row, code_of: CodeOf) -> dict[str, bytes]:
    """By their suffix. Until a row is decided, its file may be another student's."""
    code = code_of(row.digest) if row.result and not row.is_undecided else NO_CODE
    feedback = feedback_for(standings, row, code)
    texts = as_text(feedback), feedback_page(feedback, code)
    return dict(zip(FEEDBACK_SUFFIXES, map(_encoded, texts)))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # a file's name can hold lone surrogates
