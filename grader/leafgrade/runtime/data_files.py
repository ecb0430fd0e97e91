"""A lab's public data files, which student code finds in `data/` in its working folder."""

from __future__ import annotations

import contextlib
import hashlib
import os
from typing import Mapping

DATA_FOLDER = "data"
CHUNK = 1 << 20  # a whole file at once could pass the memory limit

DataFiles = Mapping[str, bytes]  # by paths such as "data/train.csv"


def fingerprint(content: bytes) -> str:
    """Git on Windows changes line ends, and that is no change of the data."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def restore(files: DataFiles, scratch: str) -> None:
    """They are copies, so a file may change them as it can at home, and no other topic pays."""
    for name, content in files.items():
        path = os.path.join(scratch, name)
        with contextlib.suppress(OSError), open(path, "rb") as old:
            starts = range(0, len(content) + 1, CHUNK)
            if all(old.read(CHUNK) == content[start : start + CHUNK] for start in starts):
                continue
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as new:
            new.write(content)
