"""What a platform says of a file in its download."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct


class Upload(Struct, frozen=True, kw_only=True):
    """Unlike the file's name, the student did not type this. It is empty for a plain file."""

    account: str = ""  # "<platform>:<id>"
    platform_ids: tuple[str, ...] = ()  # as a roster spells them, such as "moodle:48213"
    account_name: str = ""  # of a person, or of a team
    login: str = ""  # a user name or student id, which can stand as the SRN
    time: datetime | None = None
    serial: int = 0  # Canvas's attachment id, which grows with time
    late: bool | None = None
    late_by: str = ""  # from Moodle's worksheet
    assignment: str = ""  # Brightspace's id for it

    @property
    def platform(self) -> str:
        return self.account.partition(":")[0]


class Named(NamedTuple):
    """A file or folder that bears a platform's name."""

    uploads: list[Upload]  # one for each student who handed it in
    own_name: str  # what the student called it; empty for a folder


# What lies directly in a folder or zip: a way to read each file, and None for each folder.
Listing = Mapping[str, Callable[[], bytes] | None]
