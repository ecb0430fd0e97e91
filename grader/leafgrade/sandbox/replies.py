"""What a child sends back. It comes from student code, so it is bounded and checked by type.

The grader's own Python replies in MessagePack. Any other has no msgspec, and replies in JSON.
"""

import json
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from leafgrade.model import Crash, ShortText
from leafgrade.runtime.caught_errors import MOST_NOTED
from leafgrade.runtime.loading import MOST_ADVISORIES

LARGEST_REPLY = 1 << 20  # as MessagePack, so that the same values fit in every sandbox
LARGEST_JSON = 4 * LARGEST_REPLY

Advisories = Annotated[tuple[ShortText, ...], msgspec.Meta(max_length=MOST_ADVISORIES)]


class Trace(Struct, frozen=True, array_like=True):
    """How one case of a trial ran."""

    steps: int
    lines: list[int]
    notes: list[tuple[int, Any]]  # lines with their values, in the order of running


class Loaded(Struct, frozen=True):
    failure: Crash | None = None
    advisories: Advisories = ()
    has_scratch_code: bool = False
    seconds: Annotated[float, msgspec.Meta(ge=0)] = 0.0  # of CPU time


class Reply(Struct, frozen=True):
    """What a batch of cases gave. It can be short: cases that did not run have no value."""

    values: list[Any] = []
    crashes: dict[int, Crash] = {}  # by the case's place in the batch
    printed: bool = False
    caught: Annotated[tuple[Crash, ...], msgspec.Meta(max_length=MOST_NOTED)] = ()  # by the file
    traces: list[Trace] = []


class Place(Struct, frozen=True):
    """Where a child was when it was asked."""

    line: int | None
    function: ShortText


Message = TypeVar("Message", Loaded, Reply, Place)


class Malformed(Exception):
    pass


def decode(payload: bytes, kind: type[Message], is_json: bool) -> Message:
    try:
        if is_json:
            # The standard parser reads NaN. It also reads vast numbers and broken text, which
            # packing refuses.
            message = msgspec.convert(json.loads(payload), kind, str_keys=True)
            payload = msgspec.msgpack.encode(message)
        if len(payload) > LARGEST_REPLY:
            raise Malformed
        # This first pass builds nothing, so a false length cannot make us allocate memory.
        msgspec.msgpack.decode(payload, type=Raw)
        return msgspec.msgpack.decode(payload, type=kind)
    except (msgspec.DecodeError, ValueError, TypeError, OverflowError, RecursionError) as error:
        raise Malformed from error
