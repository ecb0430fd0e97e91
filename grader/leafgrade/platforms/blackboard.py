"""Blackboard: "Assignment File Download". Its class list needs no rules of its own."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from leafgrade.platforms.upload import Listing, Named, Upload

RECEIPT = ".txt"  # all that is left of a receipt's name

# `word` is "attempt", in the site's language.
_NAME = re.compile(
    r"(?P<attempt>(?P<prefix>.+?_.+?)_(?P<word>[^\d_]+)_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:_|(?=\.txt$))(?P<file>.+)"
)
_ATTEMPT = {
    "attempt",
    "poging",
    "versuch",
    "intento",
    "tentative",
    "tentativa",
    "tentativo",
    "尝试",
}
_RECEIPT_NAME = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<login>[^()\n]+)\)\s*$")


def uploads_in(listing: Listing) -> dict[str, Named]:
    matches = [match for name in listing if listing[name] and (match := _NAME.fullmatch(name))]
    # A student's own name can hold a time too, so a word that we do not know needs a receipt.
    words = _ATTEMPT | {match["word"].lower() for match in matches if match["file"] == RECEIPT}
    return {
        match.string: Named(
            [_upload(match, listing.get(match["attempt"] + RECEIPT))], match["file"]
        )
        for match in matches
        if match["word"].lower() in words
    }


def _upload(match: re.Match[str], read_receipt: Callable[[], bytes] | None) -> Upload:
    # Both the assignment's name and the user's can hold "_". Only the receipt shows the join.
    prefix = match["prefix"].lower()
    name, login, time = "", prefix.rpartition("_")[2], None
    first_line = (read_receipt() if read_receipt else b"")[:300].partition(b"\n")[0]
    said = _RECEIPT_NAME.match(first_line.decode(errors="replace"))
    if said and prefix.endswith("_" + said["login"].lower()):
        name, login = said["name"], said["login"].lower()
    with suppress(ValueError):
        time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
    return Upload(
        account=f"blackboard:{prefix}",
        platform_ids=(f"login:{login}",),
        account_name=name,
        login=login,
        time=time,
    )
