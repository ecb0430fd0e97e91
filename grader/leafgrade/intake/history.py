"""Adds what a scan found to what earlier runs found. No version of a submission is forgotten."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from leafgrade.intake.entry import Entry
from leafgrade.intake.members import as_text


def merge(known: list[Entry], scans: Mapping[Path, Iterable[Entry]], run: int) -> list[Entry]:
    """The class's entries, given all that each scanned source now holds."""
    present = {_version(entry): entry for found in scans.values() for entry in found}
    earlier = {_version(entry): entry for entry in known}
    merged = [
        replace(entry, seen=earlier[version].seen if version in earlier else run)
        for version, entry in present.items()
    ]
    absent = [entry for version, entry in earlier.items() if version not in present]
    if not absent:
        return merged
    scanned = {as_text(source.as_posix()) for source in scans}
    filled = {place for location, _, _ in present for place in _places(location)}
    for entry in absent:
        if scanned.isdisjoint(_places(entry.location)):
            merged.append(entry)
        # With no bytes to keep, an entry stays only as the last sign that someone handed in.
        elif entry.digest or (entry.kind != "litter" and entry.location not in filled):
            merged.append(replace(entry, gone=entry.gone or run))
    return merged


def is_another_download(source: Path, known: list[Entry], found: list[Entry]) -> bool:
    """Whether a zip has none of its files left, as when next week's is saved under its name."""
    if not source.is_file():
        return False
    name = as_text(str(source))
    before = {e.digest for e in known if e.source == name and e.digest and not e.gone}
    return len(before) > 1 and before.isdisjoint(entry.digest for entry in found)


def _version(entry: Entry) -> tuple[str, str, str]:
    return entry.location, entry.digest, entry.uploader


def _places(location: str) -> Iterator[str]:
    """The location, and each folder or zip that holds it."""
    while location:
        yield location
        location = location.rpartition("/")[0]
