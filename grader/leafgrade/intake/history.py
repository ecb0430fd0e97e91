"""Adds what a scan found to what earlier runs found. No version of a submission is forgotten."""

from collections.abc import Collection, Iterator, Mapping
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from leafgrade.intake.file import NOT_KEPT, File
from leafgrade.intake.members import storable


def merge(
    known: list[File], scans: Mapping[Path, list[File]], run: int, renew: Collection[File]
) -> list[File]:
    """The class's files, given all that now lies at each scanned path.

    Those in `renew` count as handed in afresh if they are still there.
    """
    present = {_version(file): file for found in scans.values() for file in found}
    # A version that comes back after it had gone is a new file: it may outdate another.
    earlier = {_version(file): file for file in known if not (file.gone_run or file in renew)}
    unread = {file.location: file for file in known if file.reason == NOT_KEPT}
    new_ids = count(max((file.id for file in known), default=0) + 1)
    merged = []
    for version, file in present.items():
        if old := earlier.get(version) or unread.pop(file.location, None):
            if file.late is None:  # a worksheet may have said
                file = replace(file, late=old.late, late_by=old.late_by)
            merged.append(replace(file, id=old.id, first_run=old.first_run))
        else:
            merged.append(replace(file, id=next(new_ids), first_run=run))
    found_again = {file.id for file in merged}
    absent = [file for file in known if file.id not in found_again]
    filled = {place for location, _, _ in present for place in _places(location)} if absent else ()
    scanned = {storable(path.as_posix()) for path in scans}
    for file in absent:
        if scanned.isdisjoint(_places(file.location)):
            merged.append(file)
        # With no bytes to keep, a file stays only as the last sign that someone handed in.
        elif file.digest or (file.kind != "system" and file.location not in filled):
            merged.append(replace(file, gone_run=file.gone_run or run))
    return sorted(merged, key=lambda file: file.id)


def lies_in(file: File, path: Path) -> bool:
    return storable(path.as_posix()) in _places(file.location)


def _version(file: File) -> tuple[str, str, str]:
    """A Gradescope group's members share a file. Elsewhere, its name says who handed it in."""
    return file.location, file.digest, file.account if file.platform == "gradescope" else ""


def _places(location: str) -> Iterator[str]:
    """The location, and each folder or zip that holds it."""
    while location:
        yield location
        location = location.rpartition("/")[0]
