"""Pins every source of chance, so that a file does the same thing on every run.

Each pinned value is one that real Python or numpy could have given.
"""

from __future__ import annotations

import functools
import os
import random
import sys
import weakref
from types import MethodType
from typing import Any, Callable

import numpy as np

from leafgrade.runtime.failures import STUDENT_FILE

_entropy = random.Random(0)
_addresses = random.Random(0)
_pinned: dict[int, tuple[int, object]] = {}  # by real address: the pinned one, and its holder


def pin_chance() -> None:
    """Once for a process. Generators that are given no seed then draw it from `_entropy`."""
    real_seed = random.Random.seed

    def urandom(size: int) -> bytes:
        return _entropy.getrandbits(8 * size + 1).to_bytes(size + 1, "little")[:size]

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        real_seed(self, _entropy.getrandbits(64) if a is None else a, version)

    # `secrets`, `uuid` and numpy's generators all end at these two names.
    vars(os)["urandom"] = vars(random)["_urandom"] = urandom
    random.Random.seed = seed  # type: ignore[method-assign]
    vars(random)["seed"] = MethodType(seed, random.seed.__self__)  # type: ignore[attr-defined]
    vars(np).update(empty=_never_lucky(np.empty), empty_like=_never_lucky(np.empty_like))


def restart_chance() -> None:
    """Before each topic, so that none depends on those that ran before it."""
    _pinned.clear()
    _addresses.seed(0)
    _entropy.seed(1)
    random.seed(0)
    np.random.seed(0)
    if "torch" in sys.modules:
        sys.modules["torch"].default_generator.manual_seed(0)


def pinned_id(thing: object) -> int:
    """What student code gets for `id`, and for the hash that orders a set of its objects."""
    address = id(thing)
    known = _pinned.get(address)
    if known is None:
        try:
            holder: object = weakref.ref(thing, functools.partial(_pinned.pop, address))
        except TypeError:
            holder = thing  # kept alive, so that nothing else can get its real address
        known = _pinned[address] = _addresses.getrandbits(60), holder
    return known[0]


def pin_hash(thing: object) -> None:
    """For a class whose instances Python would hash by their addresses."""
    inherited: object = thing.__hash__
    if isinstance(thing, type) and inherited in (object.__hash__, pinned_id):
        # A pinned class that is mixed into another must not hide a later base's own hash.
        hashes = (vars(base).get("__hash__", pinned_id) for base in thing.__mro__[:-1])
        own = next((method for method in hashes if method is not pinned_id), pinned_id)
        thing.__hash__ = own  # type: ignore[method-assign, assignment]


def _never_lucky(make: Callable[..., Any]) -> Callable[..., Any]:
    """Memory that was never written is often zeros, so adding to it works by luck."""

    @functools.wraps(make)
    def empty(*arguments: Any, **options: Any) -> Any:
        array = make(*arguments, **options)
        if sys._getframe(1).f_code.co_filename == STUDENT_FILE and array.dtype.kind in "biufc":
            array.fill(77)
        return array

    return empty
