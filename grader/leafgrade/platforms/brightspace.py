"""Brightspace: an assignment's download, and the exported grades."""

import re
from datetime import datetime, timedelta

from msgspec.structs import replace

from leafgrade.dates import readings
from leafgrade.platforms.upload import Listing, Named, Upload
from leafgrade.tables.columns import Columns, columns_under, first_headed, headed
from leafgrade.tables.table import Line

# Some sites put the student's id before the name. The day is in the site's language.
_NAME = re.compile(
    r"(?P<id>\d+)-(?P<assignment>\d+) - (?:(?P<login>\S+) - )?(?P<name>.+?) ?- "
    r"(?P<day>(?:(?!- ).)*?\d{4}(?:(?!- ).)*?),? (?P<hour>\d\d?)[h._]?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[APap])\.? ?[Mm]\.?)?(?: - (?P<file>.+))?"
)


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
    return found


def _time(match: re.Match[str]) -> datetime | None:
    """Of such as "Sep 14, 2021 905 PM". A day that can be read in two ways stays unknown."""
    days, hour = readings(match["day"]), int(match["hour"])
    if len(days) != 1:
        return None
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
    return days[0].replace(tzinfo=None) + timedelta(hours=hour, minutes=int(match["minute"]))


def class_list_columns(header: Line, lines: list[Line], srns: re.Pattern[str]) -> Columns | None:
    user = first_headed(header, "userid")
    if user is None or not headed(header, "orgdefinedid"):
        return None
    columns = columns_under(header, lines, srns, on_platform=True)
    return replace(columns, platform="d2l", platform_id=user)
