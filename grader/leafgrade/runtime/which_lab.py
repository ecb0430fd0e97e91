"""Tells which lab a file answers, by the functions and methods that it defines."""

from __future__ import annotations

import re
from typing import Collection, Mapping

# By pattern, so that a file with a syntax error can still be matched to its lab.
DEFINITION = re.compile(rb"(?m)^([ \t]*)(def|class)[ \t]+(\w{1,100})")


def parts_defined(source: bytes) -> set[str]:
    """Such as `unbroadcast` and `Tensor.backward`."""
    parts, owner = set(), ""
    for indent, kind, name in DEFINITION.findall(source):
        if indent:
            parts.add(f"{owner}.{name.decode()}")
        elif kind == b"class":
            owner = name.decode()
        else:
            parts.add(name.decode())
    return parts


def evident_lab(source: bytes, labs: Mapping[str, Collection[str]], expected: str) -> str | None:
    """The lab of which the file defines most parts. `labs` holds each one's parts to write.

    The expected lab wins where it fits, as a file may have an earlier lab pasted into it. It
    loses only to a lab that asks for all of its parts and more.
    """
    defined = parts_defined(source)

    def fits(parts: set[str]) -> bool:
        return 2 * len(parts & defined) > len(parts)

    parts = {name: set(own) for name, own in labs.items()}
    fitting = [name for name in parts if fits(parts[name])]
    if expected in fitting:
        own = parts[expected]
        larger = [name for name in fitting if parts[name] > own and fits(parts[name] - own)]
        fitting = larger or [expected]
    return max(fitting, key=lambda name: len(parts[name] & defined), default=None)
