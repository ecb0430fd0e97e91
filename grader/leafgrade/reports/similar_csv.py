"""similar.csv: a row for each pair of files to look at, and for each that was not compared."""

from collections.abc import Iterator

from leafgrade.reports.marks_csv import csv_line, text_cell
from leafgrade.reports.similar import SimilarReport, why_not
from leafgrade.similar_model import SimilarFile

_HEADER = (
    *("group", "a", "b", "closeness", "kind", "detail", "looked_at", "looked_at_by"),
    *("a_set", "a_origin", "a_file", "b_set", "b_origin", "b_file"),
)


def similar_csv(report: SimilarReport) -> bytes:
    return b"".join(csv_line(map(text_cell, row)) for row in [_HEADER, *_rows(report)])


def _rows(report: SimilarReport) -> Iterator[tuple[str, ...]]:
    for group in report.groups:
        for pair in group.pairs:
            closeness = "" if pair.closeness is None else str(pair.closeness)
            yield (
                *(str(group.number), pair.one.srn, pair.other.srn, closeness, pair.kind),
                pair.function,
                *((pair.look.made_at, pair.look.made_by) if pair.look else ("", "")),
                *_about(pair.one, group.set_numbers),
                *_about(pair.other, group.set_numbers),
            )
    for left in report.not_compared:
        start = "", left.file.srn, "", "", "not compared", why_not(left), "", ""
        yield *start, *_about(left.file, {}), "", "", ""


def _about(file: SimilarFile, set_numbers: dict[str, int]) -> tuple[str, str, str]:
    return str(set_numbers.get(file.code, "")), file.origin, file.path
