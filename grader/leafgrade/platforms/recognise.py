"""Decides which platform a whole download, or a class list, comes from."""

import re

from leafgrade.platforms import blackboard, brightspace, canvas, gradescope, moodle
from leafgrade.platforms.upload import Listing, Named
from leafgrade.tables.columns import Columns, columns_under, header_of
from leafgrade.tables.table import Table

# Canvas is last, since its names are the easiest to meet by chance.
_NAME_READERS = [p.uploads_in for p in (gradescope, moodle, blackboard, brightspace, canvas)]
_LIST_READERS = [p.class_list_columns for p in (moodle, canvas, brightspace)]
_WHOLE_DOWNLOAD = re.compile(r"gradebook_.*|.*submissions.*|.*-\d{8}T\d{6}Z.*|.*-.*-\d+\.zip")
_LONGEST_NAME = 300  # characters; no file system allows more


def uploads_in(listing: Listing) -> dict[str, Named]:
    """By the platform that named most of it, so a student's file cannot imitate another's.

    What is left may be a second download, unpacked into the same folder.
    """
    visible = {n: read for n, read in listing.items() if n[0] != "." and len(n) < _LONGEST_NAME}
    readings: list[dict[str, Named]] = [read(visible) for read in _NAME_READERS]
    found = max(readings, key=len)
    rest = {name: read for name, read in visible.items() if name not in found}
    return found | uploads_in(rest) if found else {}


def is_whole_download(name: str) -> bool:
    """Whether a zip is named as platforms name a whole class's."""
    return bool(_WHOLE_DOWNLOAD.fullmatch(name))


def class_list_columns(table: Table, srn_pattern: re.Pattern[str]) -> Columns:
    lines = [line for line in table.lines if any(line.cells)]
    header = header_of(lines, srn_pattern)
    on_platforms = (read(header, lines, srn_pattern) for read in _LIST_READERS)
    return next(filter(None, on_platforms), None) or columns_under(header, lines, srn_pattern)
