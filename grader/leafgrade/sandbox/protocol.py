"""The messages between the grader and a child.

Requests come from the trusted side, so they are pickles. Replies come from student code, so they
are size-limited MessagePack, checked against the types below.
"""

import io
import marshal
import pickle
import signal
import struct
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar, cast

import msgspec
import numpy as np
from msgspec import Raw, Struct

from leafgrade.model import Crash, ShortText, Verdict
from leafgrade.runtime.failures import Failure

HEADER = struct.Struct("!I")
NUMBER = struct.Struct("i")  # a child's pid as it starts, or its exit code from the server
LARGEST_REPLY = 1 << 20
TIME_IS_UP = getattr(signal, "SIGXCPU", signal.SIGTERM)  # Windows has only the second
TOO_MUCH_ON_DISK = Crash("stopped", "it wrote too much to disk")

# What the code of a `Patch` can call: to count a step, to say that a line ran, to note a value.
STEP, REACH, NOTE = "_leafgrade_step", "_leafgrade_reach", "_leafgrade_note"

FewLines = Annotated[tuple[ShortText, ...], msgspec.Meta(max_length=5)]


class LabCode(NamedTuple):
    """What a child needs of a lab. It crosses as a bare tuple: a child cannot import the kit."""

    probes: bytes  # marshalled code, as are the given modules
    given: dict[str, bytes]
    skeleton: tuple[Sequence[str], ...]  # the fields of a `Skeleton`


class Patch(NamedTuple):
    """New code for one function of a file."""

    first_line: int  # of the function in the file
    owner: str  # its class, if it has one
    text: str  # indented by one space at each level, the `def` too


class Trial(NamedTuple):
    """Cases to run on a patched file. It crosses as a bare tuple, and so do its patches."""

    patches: Sequence[tuple[int, str, str]]
    cases: Sequence[tuple[bytes, int]]  # a batch of one, and the most steps that it may take
    is_watched: bool = False  # then the reply has traces


class Trace(Struct, frozen=True, array_like=True):
    """How one case of a trial ran."""

    steps: int
    lines: list[int]
    notes: list[tuple[int, Any]]  # lines with their values, in the order of running


class Loaded(Struct, frozen=True, array_like=True):
    failure: Crash | None = None
    advisories: FewLines = ()
    has_scratch_code: bool = False
    seconds: Annotated[float, msgspec.Meta(ge=0)] = 0.0  # of CPU time


class Reply(Struct, frozen=True, array_like=True):
    """What a batch of cases gave. It can be short: cases that did not run have no value."""

    values: list[Any] = []
    crashes: dict[int, Crash] = {}  # by the case's place in the batch
    printed: bool = False
    caught: Annotated[tuple[Crash, ...], msgspec.Meta(max_length=5)] = ()  # by the file itself
    traces: list[Trace] = []


class StoppedAt(Struct, frozen=True, array_like=True):
    """Where a child was when it was told to stop."""

    line: int | None
    function: ShortText


Message = TypeVar("Message", Loaded, Reply, StoppedAt)


class Malformed(Exception):
    pass


def crash_of(failure: Failure) -> Crash:
    return Crash(cast(Verdict, failure.verdict), *failure[1:])


def compiled(source: str, name: str) -> bytes:
    return marshal.dumps(compile(source, name, "exec", dont_inherit=True))


def framed(payload: bytes) -> bytes:
    return HEADER.pack(len(payload)) + payload


def decode(payload: bytes, kind: type[Message]) -> Message:
    try:
        # This first pass builds nothing, so a false length cannot make us allocate memory.
        msgspec.msgpack.decode(payload, type=Raw)
        return msgspec.msgpack.decode(payload, type=kind)
    except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise Malformed from error


class _InputPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        # Unpickles three times as fast as numpy's own form, and every child pays for that.
        if type(value) is np.ndarray and value.size and not value.dtype.hasobject:
            return np.ndarray, (value.shape, value.dtype, bytearray(value.tobytes()))
        return NotImplemented


Request = bytes | tuple[Any, ...]  # a batch, or a `Trial`


def batch(cases: Iterable[tuple[str, dict[str, Any]]], graded: bool = False) -> bytes:
    """Probe names and inputs, packed once for many children. A graded batch ends at a crash."""
    packed = io.BytesIO()
    _InputPickler(packed, protocol=5).dump((list(cases), graded))
    return packed.getvalue()
