"""Reads the uploader, the attempt and lateness from the names that platforms give to files."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from leafgrade.intake import gradescope
from leafgrade.intake.entry import Upload
from leafgrade.intake.members import READ_ERRORS, Member

# `file` is what the student called it; it is empty for a folder. The loosest pattern is last.
_PATTERNS = {
    "moodle": re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"),
    "blackboard": re.compile(
        r"(?P<id>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_|(?=\.txt$))(?P<file>.+)"
    ),
    "d2l": re.compile(
        r"(?P<id>\d+)-(?P<dropbox>\d+) - (?P<name>.+?)"
        r" - (?P<time>.*?\d{4}.*? \d{3,4}(?:\s?[APap][Mm])?)(?: - |$)(?P<file>.*)"
    ),
    "canvas": re.compile(
        r"(?:(?P<anonymous_late>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
        r"|(?P<name>[^A-Z ]*?)(?P<late>_LATE|_late)?_(?!20\d\d_\d\d_)(?P<id>\d+))"
        r"_(?:(?P<serial>\d{1,18})_|(?=(?:text|link)\.html$))(?P<file>.+)"
    ),
}
_FOLDER_PLATFORMS = ("moodle", "d2l")
_D2L_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
_RECEIPT_NAME = re.compile(r"[^:\n]*: *(?P<name>.*) \((?P<login>[^()\n]+)\)\s*$")
_DOWNLOAD = re.compile(r"gradebook_.*|.*submissions.*|.*-\d{8}T\d{6}Z.*|.*-.*-\d+\.zip")

Stamped = tuple[Upload, tuple[str, ...]]  # and the names below the platform's own


def is_download(name: str) -> bool:
    """Whether a zip is named as platforms name a whole class's."""
    return bool(_DOWNLOAD.fullmatch(name))


def uploads(
    members: list[Member], start: int, is_students: Callable[[tuple[str, ...]], bool]
) -> dict[tuple[str, ...], list[Stamped]]:
    """What a platform says of each member, judging by its path from the part at `start` on.

    Only the outermost such name counts, and none below a folder that `is_students`: whatever
    lies deeper, a student could have made up.
    """
    stamped: dict[tuple[str, ...], list[Stamped]] = {}
    exports = gradescope.Exports(members)
    named = []
    for parts in (member.parts for member in members):
        for depth in range(start, len(parts)):
            if submitters := exports.submitters(parts[: depth + 1]):
                stamped[parts] = [(upload, parts[depth + 1 :]) for upload in submitters]
                break
            if matches := _matches(parts, depth):
                named.append((parts, depth, matches))
                break
            if depth + 1 < len(parts) and is_students(parts[: depth + 1]):
                break
    # A file's own name can imitate a second platform. The other files show which is the real one.
    votes = Counter(platform for _, _, matches in named for platform in matches)
    by_path = {member.parts: member for member in members}
    for parts, depth, matches in named:
        platform = max(matches, key=votes.__getitem__)
        match = matches[platform]
        if platform == "blackboard":
            receipt = (*parts[:depth], f"{match['id']}_attempt_{match['time']}.txt")
            upload = _blackboard(match, by_path.get(receipt))
        else:
            upload = _numbered(platform, match)
        stamped[parts] = [(upload, tuple(filter(None, (match["file"], *parts[depth + 1 :]))))]
    return stamped


def _matches(parts: tuple[str, ...], depth: int) -> dict[str, re.Match[str]]:
    name = parts[depth][:500]
    if "_" not in name and " - " not in name:
        return {}
    is_folder = depth + 1 < len(parts)
    is_source_download = depth == 0 and name.endswith("submissions.zip")
    platforms = _FOLDER_PLATFORMS if is_folder or is_source_download else _PATTERNS
    return {p: match for p in platforms if (match := _PATTERNS[p].match(name))}


def _numbered(platform: str, match: re.Match[str]) -> Upload:
    if platform == "canvas" and match["anonymous"]:
        late = bool(match["anonymous_late"])
        return Upload(f"canvas:{match['anonymous']}", serial=int(match["serial"] or 0), late=late)
    uploader = f"{platform}:{match['id']}"
    return Upload(
        uploader,
        (uploader,),
        match["name"],
        time=_d2l_time(match["time"]) if platform == "d2l" else None,
        serial=int(match["serial"] or 0) if platform == "canvas" else 0,
        late=bool(match["late"]) if platform == "canvas" else None,
        dropbox=match["dropbox"] if platform == "d2l" else "",
    )


def _blackboard(match: re.Match[str], receipt: Member | None) -> Upload:
    # Both the assignment's name and the user's can hold "_". Only the receipt shows the join.
    prefix = match["id"].lower()
    name, login, time = "", prefix.rpartition("_")[2], None
    if receipt and not receipt.refusal:
        with suppress(*READ_ERRORS), receipt.open() as stream:
            line = _RECEIPT_NAME.match(stream.readline(300).decode(errors="replace"))
            if line and prefix.endswith("_" + line["login"].lower()):
                name, login = line["name"], line["login"].lower()
    with suppress(ValueError):
        time = datetime(*map(int, match["time"].split("-")))  # type: ignore[arg-type]
    return Upload(f"blackboard:{prefix}", (f"login:{login}",), name, login, time)


def _d2l_time(text: str) -> datetime | None:
    """Parses such as "Sep 14, 2021 905 PM". A spelling that is not known stays unknown."""
    text = text.replace(",", "").replace("Sept ", "Sep ")
    text = re.sub(r"(\d\d)\s?([AP]M)?$", r":\1\2", text.upper(), count=1)
    for day in _D2L_DAYS:
        with suppress(ValueError):
            return datetime.strptime(text, day + (" %I:%M%p" if text[-1] == "M" else " %H:%M"))
    return None
