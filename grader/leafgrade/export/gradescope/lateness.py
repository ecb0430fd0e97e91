"""The late penalty, from what Gradescope says of a submission. A regrade's clock plays no part."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from leafgrade.settings import Settings


class _Assignment(Struct, frozen=True):
    due_date: datetime | None = None


class _User(Struct, frozen=True):
    email: str | None = None
    sid: str | int | None = None
    assignment: _Assignment | None = None  # the student's own dates, after an extension

    @property
    def ids(self) -> set[str]:
        email = (self.email or "").upper()
        return {email, email.partition("@")[0], str(self.sid or "").upper()} - {""}


class _Earlier(Struct, frozen=True):
    submission_time: datetime
    score: float | None = None


class _Metadata(Struct, frozen=True):
    created_at: datetime
    assignment: _Assignment = _Assignment()
    users: list[_User] = []
    previous_submissions: list[_Earlier] = []


class Lateness(NamedTuple):
    words: str = ""  # shown before publication, so they hold no mark
    penalised: bool = False
    on_time_score: float = 0


def lateness(metadata_file: Path, settings: Settings, due: datetime | None) -> Lateness:
    if not settings.late_penalty_percent:
        return Lateness()
    try:
        about = msgspec.json.decode(metadata_file.read_bytes(), type=_Metadata, strict=False)
    except (OSError, msgspec.DecodeError):
        about = None
    if not about or not (due := _deadline(about, due)):
        return Lateness("Lateness is unknown, so nothing is taken off.")
    if about.created_at <= due:
        return Lateness()
    if any(user.ids & settings.waivers for user in about.users):
        return Lateness("It is late, and the penalty is waived.")
    on_time = [old for old in about.previous_submissions if old.submission_time <= due]
    last = max(on_time, key=lambda old: old.submission_time, default=None)
    return Lateness(
        f"It is late, which costs {settings.late_penalty_percent:g}% of the maximum mark."
        + " If your last on-time submission did better, its mark stands." * bool(last),
        penalised=True,
        on_time_score=(last and last.score) or 0,
    )


def _deadline(about: _Metadata, ours: datetime | None) -> datetime | None:
    """Ours or else Gradescope's, unless a submitter has been given a later one."""
    general = about.assignment.due_date
    own = [user.assignment.due_date for user in about.users if user.assignment]
    extensions = [date for date in own if date and date != general]
    return max(filter(None, [ours or general, *extensions]), default=None)
