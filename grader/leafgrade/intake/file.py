"""What intake records of each file. Whose it is gets decided later, with the roster."""

import hashlib
import os
from typing import Literal

from leafgrade.platforms.upload import Upload

Kind = Literal[
    "code",  # a Python file or a notebook
    "document",  # such as a PDF: an attempt at handing in, but nothing to run
    "other",  # shows that its owner handed in something, and no more
    "system",  # left by a tool; belongs to nobody
    "refused",  # may be a solution, but was not read
]

# The reason that the migration gives.
NOT_KEPT = "leafgrade 0.1.0 did not keep notebooks, so `grade` must read it again"


class File(Upload, frozen=True, kw_only=True, cache_hash=True):
    """One version of one file in a download: a zip, folder or file that was given to `grade`.

    With the download /ta/week5.zip, `path` may be week5.zip/One_11_assignsubmission_file/lab/a.py.
    `names` is then ("lab", "a.py"), and `location` is /ta/ followed by the path.
    """

    id: int = 0
    download: str  # an absolute path
    path: str
    names: tuple[str, ...]  # the end of the path, which a student may have chosen
    kind: Kind
    reason: str = ""  # why it is not code
    digest: str = ""  # of its bytes, if it is code
    unrelated: bool = False  # code that is not based on this lab's skeleton
    first_run: int = 0  # the run of `grade` that found it
    gone_run: int = 0  # the run that found it changed or removed; 0 while it is there

    @property
    def location(self) -> str:
        return os.path.dirname(self.download).replace(os.sep, "/").rstrip("/") + "/" + self.path

    @property
    def name(self) -> str:
        """What the student called it."""
        return self.names[-1] if self.names else ""

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.name.lower()

    @property
    def is_work(self) -> bool:
        return self.kind in ("code", "refused", "document")

    @property
    def is_solution(self) -> bool:
        return self.kind == "code" and not self.unrelated


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Contents(dict[str, bytes]):
    """Files' bytes by digest, for a class that has no gradebook."""

    def keep(self, data: bytes) -> str:
        self[digest := digest_of(data)] = data
        return digest
