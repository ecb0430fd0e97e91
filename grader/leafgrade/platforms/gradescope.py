"""Gradescope: "Export Submissions", and what an autograder is told of one submission."""

import re
from contextlib import suppress
from datetime import datetime

import msgspec
from msgspec import Struct

from leafgrade.platforms.upload import Listing, Named, Upload

_EXPORT_METADATA = "submission_metadata.yml"
_MAX_NESTING = 50
_MAX_GROUP = 20


class _Submitter(Struct, rename=lambda field: ":" + field):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Exported(Struct, rename=lambda field: ":" + field):
    submitters: list[_Submitter] = []
    created_at: str = ""


def uploads_in(listing: Listing) -> dict[str, Named]:
    read = listing.get(_EXPORT_METADATA)
    if not read:
        return {}
    metadata, found = _yaml(read()), {}
    for name in listing:
        if name.startswith("submission_") and not listing[name]:
            try:
                exported = msgspec.convert(metadata.get(name), _Exported)
            except msgspec.ValidationError:
                exported = _Exported()
            people = exported.submitters[:_MAX_GROUP] or [_Submitter()]
            time, number = _exported_time(exported.created_at), name.removeprefix("submission_")
            found[name] = Named([_upload(person, number, time) for person in people], "")
    return found


def _upload(person: _Submitter, number: str, time: datetime | None) -> Upload:
    login = person.email.partition("@")[0].lower()
    return Upload(
        account=f"gradescope:{person.sid or person.email or number}".lower(),
        platform_ids=(f"login:{login}",) if login else (),
        account_name=person.name,
        login=person.sid,
        time=time,
    )


def _yaml(text: bytes) -> dict[str, object]:
    """Every value stays text, so that an id keeps its leading zeros. Empty if unreadable."""
    import yaml

    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    with suppress(yaml.YAMLError, ValueError):
        depth = 0
        for event in yaml.parse(text, loader):  # deep nesting would overflow the C loader's stack
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_NESTING:
                return {}
        if isinstance(document := yaml.load(text, loader), dict):
            return document
    return {}


def _exported_time(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        time = datetime.strptime(re.sub(r"\.\d+|[\sT]", "", text), "%Y-%m-%d%H:%M:%S%z")
        # Gradescope's times carry a zone. `due` has none, and means this machine's.
        return time.astimezone().replace(tzinfo=None)
    return None


class Dates(Struct, frozen=True):
    due_date: datetime | None = None


class User(Struct, frozen=True):
    email: str | None = None
    sid: str | int | None = None
    assignment: Dates | None = None  # the student's own, after an extension


class EarlierSubmission(Struct, frozen=True):
    submission_time: datetime
    score: float | None = None


class Metadata(Struct, frozen=True):
    """submission_metadata.json. Lateness comes from it, and never from a regrade's clock."""

    created_at: datetime | None = None
    assignment: Dates = Dates()
    users: list[User] = []
    previous_submissions: list[EarlierSubmission] = []

    def student_ids(self) -> set[str]:
        """All by which a waiver can name one of the submitters."""
        emails = [user.email or "" for user in self.users]
        ids = [*emails, *(email.partition("@")[0] for email in emails)]
        return {str(id_).upper() for id_ in [*ids, *(user.sid for user in self.users)] if id_}

    def deadline(self, ours: datetime | None) -> datetime | None:
        """Ours or else Gradescope's, unless a submitter has been given a later one."""
        general = self.assignment.due_date
        own = [user.assignment.due_date for user in self.users if user.assignment]
        extensions = [date for date in own if date and date != general]
        return max(filter(None, [ours or general, *extensions]), default=None)

    def last_score(self, until: datetime | None) -> float:
        """That of the last earlier submission, or of the last one up to a deadline."""
        earlier = [e for e in self.previous_submissions if not until or e.submission_time <= until]
        # A 0 may be the placeholder of a run that did not finish, so it displaces no mark.
        scored = sorted((e.submission_time, e.score) for e in earlier if e.score)
        return scored[-1][1] if scored else 0
