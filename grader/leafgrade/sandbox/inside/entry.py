"""Where a sandbox process starts: one function for each sandbox. Its `Setup` comes on stdin."""

from __future__ import annotations

import json
import os
from typing import NoReturn

from leafgrade.runtime.imports import Allowed
from leafgrade.sandbox.inside.child import Child, import_ahead
from leafgrade.sandbox.inside.importable import forget_the_kit
from leafgrade.sandbox.inside.messages import Setup, receive

# Compiling one of these in WebAssembly would take a large part of a file's time.
SLOW_IMPORTS = "copy dataclasses decimal fractions logging numpy.ma pathlib queue string unittest"


def native() -> NoReturn:
    from leafgrade.sandbox.inside.server import ServerSetup, serve

    import_ahead()
    setup, replies_in_json, server_setup = receive(0)
    child = _child(Setup(*setup), replies_in_json)
    serve(ServerSetup(*server_setup), Setup(*setup), child)


def unconfined() -> NoReturn:
    import_ahead()
    _serve_on_standard_streams(os.getpid())


def before_wasm_snapshot() -> None:
    import_ahead()
    import_ahead(SLOW_IMPORTS)


def wasm(pid: int) -> NoReturn:
    """WebAssembly does not know the real `pid`."""
    _serve_on_standard_streams(pid)


def _serve_on_standard_streams(pid: int) -> NoReturn:
    setup, replies_in_json = receive(0)
    child = _child(Setup(*setup), replies_in_json)
    forget_the_kit(Allowed(*Setup(*setup).allowed).dependencies)
    incoming, outgoing, places = os.dup(0), os.dup(1), os.dup(2)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    os.close(nowhere)
    child.serve(pid, incoming, outgoing, places)


def _child(setup: Setup, replies_in_json: bool) -> Child:
    if replies_in_json:
        return Child(setup, lambda reply: json.dumps(reply, separators=(",", ":")).encode())
    from msgspec.msgpack import encode

    return Child(setup, encode)
