"""Every file of the output folder that is derived from the standings."""

from collections.abc import Callable, Iterator

from leafgrade.model import Standings
from leafgrade.reports.feedback import as_text
from leafgrade.reports.findings import feedback_for
from leafgrade.reports.marks_csv import marks_csv
from leafgrade.reports.pages import class_page, feedback_page


def render_all(
    standings: Standings, source_of: Callable[[str], bytes]
) -> Iterator[tuple[str, bytes]]:
    """(relative path, content) pairs. The same standings always give the same bytes."""
    yield "marks.csv", _encoded(marks_csv(standings))
    for row in standings.rows:
        own_file = row.digest and row.result and row.status != "needs-review"
        source = source_of(row.digest) if own_file else b""
        feedback = feedback_for(standings.lab, standings.points, row, source)
        yield f"feedback/{row.srn}.txt", _encoded(as_text(feedback))
        yield f"feedback/{row.srn}.html", _encoded(feedback_page(feedback, source))
    yield "index.html", _encoded(class_page(standings, source_of))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")  # a file's name can hold lone surrogates
