"""Brightspace: an assignment's download, and the exported grades."""

import re
from datetime import datetime

from msgspec.structs import replace

from leafgrade.dates import readings
from leafgrade.platforms.upload import Listing, Named, Upload
from leafgrade.tables.columns import Columns, columns_under, first_headed, headed
from leafgrade.tables.table import Line

# Some sites put the student's id before the name. The day is in the site's language.
_NAME = re.compile(
    r"(?P<id>\d+)-(?P<assignment>\d+) - (?:(?P<login>\S+) - )?(?P<name>.+?) ?- "
    r"(?P<day>(?:(?!- ).)*?\d{4}(?:(?!- ).)*?),? (?P<before>[上下]午|午[前後]|오[전후] ?)?"
    r"(?P<hour>[01]?\d|2[0-3])(?:[h._]| h )?(?P<minute>[0-5]\d)"
    r"(?:\s?(?P<after>[APap]\.? ?[Mm]\.?|[صم]))?(?: - (?P<file>.+))?"
)
_AFTERNOON = re.compile("[Pp下後후م]")


def uploads_in(listing: Listing) -> dict[str, Named]:
    found = {}
    for name in listing:
        if match := _NAME.fullmatch(name):
            account = f"d2l:{match['id']}"
            upload = Upload(
                account=account,
                platform_ids=(account,),
                account_name=match["name"],
                login=match["login"] or "",
                time=_time(match),
                assignment=match["assignment"],
            )
            found[name] = Named([upload], match["file"] or "")
    # A whole class under one "id" has typed something like 2026-27.
    people = {(up.account, up.account_name) for named in found.values() for up in named.uploads}
    return found if 2 * len(dict(people)) > len(people) else {}


def _time(match: re.Match[str]) -> datetime | None:
    """Of such as "Sep 14, 2021 905 PM". A day that can be read in two ways stays unknown."""
    days, hour = readings(match["day"]), int(match["hour"])
    if len(days) != 1:
        return None
    if half := match["before"] or match["after"]:
        hour = hour % 12 + (12 if _AFTERNOON.search(half) else 0)
    return days[0].replace(hour=hour, minute=int(match["minute"]), tzinfo=None)


def class_list_columns(header: Line, lines: list[Line], srns: re.Pattern[str]) -> Columns | None:
    user = first_headed(header, "userid")
    if user is None or not headed(header, "orgdefinedid"):
        return None
    columns = columns_under(header, lines, srns, on_platform=True)
    return replace(columns, platform="d2l", platform_id=user)
