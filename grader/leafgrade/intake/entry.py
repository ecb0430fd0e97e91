"""What intake records of each file. Whose it is gets decided later, with the roster."""

import os
from datetime import datetime
from typing import Literal

from msgspec import Struct

Kind = Literal[
    "code",  # graded
    "document",  # a PDF or notebook: an attempt at handing in, but nothing to run
    "other",  # shows that its owner handed in something, and no more
    "litter",  # left by a tool; belongs to nobody
    "refused",  # may be a solution, but was not read
]
WORK = ("code", "refused", "document")


class Upload(Struct, frozen=True, omit_defaults=True):
    """What the platform says of a file. Unlike the file's name, the student did not type it."""

    uploader: str  # "<platform>:<account>"
    ids: tuple[str, ...] = ()  # as the roster spells them, such as "moodle:48213"
    name: str = ""
    account: str = ""  # a user name or student id, which can stand as the SRN
    time: datetime | None = None
    serial: int = 0  # Canvas's attachment id, which grows with time
    late: bool | None = None
    dropbox: str = ""  # Brightspace's id of the assignment

    @property
    def platform(self) -> str:
        return self.uploader.partition(":")[0]


class Entry(Struct, frozen=True, omit_defaults=True):
    """One version of one file in a source: a zip, folder or file that was given to `grade`."""

    source: str  # absolute
    file: str  # from the source's own name down, through folders and zips, joined by "/"
    names: tuple[str, ...]  # the end of that path which a student may have chosen
    kind: Kind
    reason: str = ""  # why it is not code
    digest: str = ""
    upload: Upload | None = None
    unrelated: bool = False  # code that is not based on the skeleton
    seen: int = 0  # the run that first found it
    gone: int = 0  # the run that found it changed or removed

    @property
    def location(self) -> str:
        return os.path.dirname(self.source).replace(os.sep, "/").rstrip("/") + "/" + self.file

    @property
    def uploader(self) -> str:
        return self.upload.uploader if self.upload else ""
