"""marks.csv: a row a student."""

import csv
import io
import re
from collections.abc import Iterable

from leafgrade.model import Row, Sandbox, Standings
from leafgrade.reports.notes import row_note
from leafgrade.reports.text import number, safe

# Where a spreadsheet would start a formula. In some locales it also splits cells at ";".
_FORMULA_START = re.compile(r'(^|;)(?=[\s"]*[=+\-@])')


def header_line(standings: Standings) -> bytes:
    return csv_line(
        [
            *("srn", "score", "max_score", "status", "mistakes", "note"),
            *("name", "raw_score", "penalty"),
            *(f"topic:{topic.id}" for topic in standings.lab.topics),
            *("file", "confined", "causes", "section"),
            *standings.rubric,
            *("hint_lines", "mended_score", "sandbox"),
        ]
    )


def row_line(row: Row, standings: Standings) -> bytes:
    result = row.result
    comments = (f'Comment: "{comment.text}"' for comment in row.comments)
    return csv_line(
        [
            text_cell(row.srn),
            number(row.score),
            number(row.max_score),
            row.status,
            text_cell(" ".join(result.mistakes)) if result else "",
            text_cell(" ".join(filter(None, [row_note(row, standings.out), *comments]))),
            text_cell(row.name),
            number(row.raw_score),
            number(row.penalty),
            *(number(row.topic_scores.get(topic.id)) for topic in standings.lab.topics),
            text_cell(row.file),
            ("yes" if result.confined else "no") if result else "",
            text_cell(" ".join(cause.mistake for cause in result.causes)) if result else "",
            text_cell(row.section),
            *(number(row.rubric_scores.get(item)) for item in standings.rubric),
            " ".join(map(str, row.hints.lines)) if row.hints else "",
            number(row.mended_score(standings.points)),
            text_cell(_sandbox(result.sandbox)) if result else "",
        ]
    )


def _sandbox(sandbox: Sandbox) -> str:
    if added := sandbox.interpreter:
        return f"{sandbox.kind} (Python {added.python}, numpy {added.numpy})"
    return sandbox.kind


def csv_line(cells: Iterable[str]) -> bytes:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue().encode()


def text_cell(text: str) -> str:
    """One line that a spreadsheet shows and does not compute."""
    return _FORMULA_START.sub(r"\1'", safe(text).replace("\n", " ").replace("\t", " "))
