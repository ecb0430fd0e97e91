"""marks.csv: a row a student."""

import csv
import io
import re

from leafgrade.model import Row, Standings
from leafgrade.reports.notes import row_note
from leafgrade.reports.text import number, safe

# Where a spreadsheet would start a formula. In some locales it also splits cells at ";".
_FORMULA_START = re.compile(r'(^|;)(?=[\s"]*[=+\-@])')


def marks_csv(standings: Standings) -> str:
    topics = [topic.id for topic in standings.lab.topics]
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(
        [
            *("srn", "score", "max_score", "status", "mistakes", "note"),
            *("name", "raw_score", "penalty"),
            *(f"topic:{topic}" for topic in topics),
            *("file", "confined"),
        ]
    )
    writer.writerows(_cells(row, topics) for row in standings.rows)
    return table.getvalue()


def _cells(row: Row, topics: list[str]) -> list[str]:
    result = row.result
    return [
        _text(row.srn),
        number(row.score),
        number(row.max_score),
        row.status,
        _text(" ".join(result.mistakes)) if result else "",
        _text(row_note(row.srn, row.notes)),
        _text(row.name),
        number(row.raw_score),
        number(row.penalty),
        *(number(row.topic_scores.get(topic)) for topic in topics),
        _text(row.file),
        ("yes" if result.confined else "no") if result else "",
    ]


def _text(text: str) -> str:
    """One line that a spreadsheet shows and does not compute."""
    return _FORMULA_START.sub(r"\1'", safe(text).replace("\n", " ").replace("\t", " "))
