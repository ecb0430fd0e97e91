"""Reads who handed in from the metadata file of a Gradescope export."""

import re
from contextlib import suppress
from datetime import datetime

import msgspec

from leafgrade.intake.entry import Upload
from leafgrade.intake.members import READ_ERRORS, Member

METADATA = "submission_metadata.yml"
_MAX_BYTES = 200_000_000
_MAX_NESTING = 50
_MAX_GROUP = 20


class _Submitter(msgspec.Struct, rename=lambda field: ":" + field):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=lambda field: ":" + field):
    submitters: list[_Submitter] = []
    created_at: str = ""


class Exports:
    """The metadata files among some members. Each is read when a folder beside it is met."""

    def __init__(self, members: list[Member]) -> None:
        self._unread = {m.parts[:-1]: m for m in members if m.parts[-1] == METADATA}
        self._read: dict[tuple[str, ...], dict[str, object]] = {}

    def submitters(self, folder: tuple[str, ...]) -> list[Upload]:
        """An upload for each submitter, if `folder` is a submission of an export."""
        parent, name = folder[:-1], folder[-1]
        if not name.startswith("submission_") or name == METADATA:
            return []
        if parent in self._unread:
            self._read[parent] = _load(self._unread.pop(parent))
        if parent not in self._read:
            return []
        try:
            submission = msgspec.convert(self._read[parent].get(name), _Submission)
        except msgspec.ValidationError:
            submission = _Submission()
        time = _local_time(submission.created_at)
        people = submission.submitters[:_MAX_GROUP] or [_Submitter()]
        return [_upload(person, name.removeprefix("submission_"), time) for person in people]


def _upload(person: _Submitter, number: str, time: datetime | None) -> Upload:
    login = person.email.partition("@")[0].lower()
    uploader = f"gradescope:{person.sid or person.email or number}".lower()
    return Upload(uploader, (f"login:{login}",) if login else (), person.name, person.sid, time)


def _load(metadata: Member) -> dict[str, object]:
    """Every value stays text, so that an id keeps its leading zeros. Empty if unreadable."""
    import yaml

    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    if metadata.refusal or metadata.size > _MAX_BYTES:
        return {}
    with suppress(yaml.YAMLError, *READ_ERRORS):
        text, depth = metadata.read(), 0
        for event in yaml.parse(text, loader):  # deep nesting would overflow the C loader's stack
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_NESTING:
                return {}
        if isinstance(document := yaml.load(text, loader), dict):
            return document
    return {}


def _local_time(text: str) -> datetime | None:
    """Gradescope's times carry a zone. `due` has none, and means this machine's."""
    text = re.sub(r"\.\d+|\s", "", text.replace("T", ""))
    with suppress(ValueError, OverflowError):
        return datetime.strptime(text, "%Y-%m-%d%H:%M:%S%z").astimezone().replace(tzinfo=None)
    return None
