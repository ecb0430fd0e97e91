"""What the grader sends to a sandbox process, and how messages are framed in both directions.

These records cross as bare tuples, as a child cannot import the kit.
"""

from __future__ import annotations

import os
import pickle
import signal
import struct
from typing import Any, NamedTuple, Sequence

from leafgrade.runtime.data_files import DataFiles
from leafgrade.runtime.failures import Failure

HEADER = struct.Struct("!I")
NUMBER = struct.Struct("i")  # a child's pid as it starts, or its wait status from the server
LARGEST_READ = 1 << 20
SAY_WHERE = getattr(signal, "SIGXCPU", signal.SIGTERM)  # Windows has only the second
OVERFULL = Failure("stopped", "it wrote too much to disk")

# What the code of a `Patch` can call: to count a step, to say that a line ran, to note a value.
STEP, REACH, NOTE = "_leafgrade_step", "_leafgrade_reach", "_leafgrade_note"


class Setup(NamedTuple):
    """What a sandbox process must know of a lab before it has a file."""

    memory_mb: int
    allowed: tuple[Sequence[str], ...]  # the fields of an `Allowed`
    probes: str  # source, as are the earlier labs
    earlier_labs: dict[str, str]
    skeleton: tuple[Sequence[str], ...]  # the fields of a `Skeleton`
    data: DataFiles


class Patch(NamedTuple):
    """New code for one function of a file."""

    first_line: int  # of the function in the file
    owner: str  # its class, if it has one
    text: str  # indented by one space at each level, the `def` too


class Trial(NamedTuple):
    """Cases to run on a patched file."""

    patches: Sequence[tuple[int, str, str]]
    cases: Sequence[tuple[bytes, int]]  # a batch of one, and the most steps that it may take
    is_watched: bool = False  # then the reply has traces


def framed(payload: bytes) -> bytes:
    return HEADER.pack(len(payload)) + payload


def send(descriptor: int, payload: bytes) -> None:
    data = framed(payload)
    while data:
        data = data[os.write(descriptor, data) :]


def receive(descriptor: int) -> Any:
    (size,) = HEADER.unpack(_read(descriptor, HEADER.size))
    return pickle.loads(_read(descriptor, size))


def _read(descriptor: int, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        chunk = os.read(descriptor, min(size - len(data), LARGEST_READ))
        if not chunk:
            raise EOFError
        data += chunk
    return data
