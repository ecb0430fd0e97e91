"""Whether a file was late, by the platform's word alone."""

from msgspec.structs import replace

from leafgrade.intake.entry import Entry
from leafgrade.settings import Settings
from leafgrade.tables.roster import Student


def is_late(entry: Entry, settings: Settings) -> bool | None:
    """None if unknown."""
    if not entry.upload:
        return None
    if entry.upload.time and settings.due:
        return entry.upload.time > settings.due
    return entry.upload.late


def with_worksheet_lateness(entries: list[Entry], roster: list[Student]) -> list[Entry]:
    """Moodle's worksheet speaks of each student's newest upload. Older ones keep what was said."""
    late = {id_: s.late for s in roster if s.late is not None for id_ in s.platform_ids}
    newest = {e.uploader: e.seen for e in sorted(entries, key=lambda e: (not e.gone, e.seen))}
    return [
        replace(entry, upload=replace(entry.upload, late=late[entry.uploader]))
        if entry.upload and entry.uploader in late and entry.seen == newest[entry.uploader]
        else entry
        for entry in entries
    ]
