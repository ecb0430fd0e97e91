"""The untrusted side: loads one file, runs probes on it and reports what they saw.

Student code can rewrite anything here. That gains it nothing, as no answer is ever present.
"""

import contextlib
import importlib
import marshal
import os
import pickle
import random
import signal
import sys
import traceback
import warnings
from collections.abc import Sequence
from types import FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np
from msgspec.msgpack import encode

from leafgrade.model import Crash
from leafgrade.sandbox.protocol import (
    HEADER,
    NUMBER,
    TIME_IS_UP,
    LastWords,
    Loaded,
    Program,
    Reply,
    framed,
)
from leafgrade.sandbox.quiet import console, format_arrays_cheaply, silence_prints
from leafgrade.selfcheck.blame import blame, student_place
from leafgrade.selfcheck.imports import STANDARD_FOLDERS
from leafgrade.selfcheck.loading import LoadError, Submission
from leafgrade.selfcheck.observation import plain
from leafgrade.selfcheck.old_numpy import lend_old_names, old_names_used

# Imported once for all children. Editors add the numpy.core ones on their own.
COMMON_IMPORTS = "numpy.random numpy.core.shape_base numpy.core.fromnumeric pprint typing"
MOST_RUNAWAY_RECURSIONS = 4  # in a batch; each costs as much as a hundred cases


def prepare(packages: Sequence[str]) -> None:
    """Set up the interpreter that student code will find."""
    warnings.simplefilter("ignore")
    for name in COMMON_IMPORTS.split():
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    for name in packages:
        importlib.import_module(name)
    np.ones((300, 300)) @ np.ones((300, 300))  # BLAS claims its buffer before memory is limited
    # A file that draws random numbers gets the same ones, and so the same mark, every time.
    random.seed(0)
    np.random.seed(0)
    lend_old_names()
    silence_prints()
    sys.setswitchinterval(1e-4)  # a thread left spinning must not starve the cases


def forget_the_kit() -> None:
    """Leave only the standard library, and what is loaded already, to be imported."""
    sys.path[:] = STANDARD_FOLDERS
    for name in list(sys.modules):
        if name.startswith(("leafgrade", "msgspec", "landlockpy", "pyseccomp")):
            del sys.modules[name]


class Child:
    """Serves one submission over a pair of descriptors."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._used = False

    def serve(self) -> NoReturn:
        try:
            signal.signal(TIME_IS_UP, self._say_last_words)
            # Ready: from here on, a death is the student's doing.
            os.write(self._outgoing, NUMBER.pack(os.getpid()))
            program, source, skip_scratch = self._receive()
            self._load(Program(*program), source, skip_scratch)
            while True:
                cheap_text, batches = self._receive()
                if cheap_text:
                    format_arrays_cheaply()
                for packed in batches:
                    self._send(encode(self._run(*pickle.loads(packed))))
        finally:
            os._exit(1)

    def _load(self, program: Program, source: bytes, skip_scratch: bool) -> None:
        self._probes = _module("probes", program.probes)
        for name, code in program.given.items():
            sys.modules[name] = _module(name, code)
        allowed = (*program.packages, *program.given)
        try:
            self._student = Submission(source, program.needs, allowed, skip_scratch)
        except LoadError as error:
            self._send(encode(Loaded(Crash("error", error.message, error.line))))
        else:
            self._send(encode(Loaded(advisories=tuple(self._student.advisories[:5]))))

    def _run(self, cases: list[tuple[str, dict[str, Any]]], graded: bool) -> Reply:
        if self._used:
            self._student.reset()
        probes, student = vars(self._probes), self._student.module
        reply = Reply()
        runaways = 0
        for place, (probe, inputs) in enumerate(cases):
            try:
                reply.values.append(plain(probes[probe](student, **inputs)))
            except BaseException as error:
                reply.values.append(None)
                hog = isinstance(error, MemoryError)
                reply.crashes[place] = Crash("out-of-memory" if hog else "error", *blame(error))
                if needed := self._student.needed_import(error):
                    reply.needed_imports[place] = Crash("error", needed.message, needed.line)
                runaways += hog or isinstance(error, RecursionError)
                if graded or runaways == MOST_RUNAWAY_RECURSIONS:
                    break
        # Examples make odd calls, and a crash can strand state. Neither may cost the next topic.
        self._used = bool(reply.crashes) or not graded
        old_names = tuple(sorted(old_names_used)[:5])
        return Reply(
            reply.values, reply.crashes, reply.needed_imports, bool(console.text), old_names
        )

    def _say_last_words(self, _signal: int, frame: FrameType | None) -> None:
        self._send(encode(LastWords(*student_place(traceback.walk_stack(frame)))))
        os._exit(1)

    def _receive(self) -> Any:
        (size,) = HEADER.unpack(self._read(HEADER.size))
        return pickle.loads(self._read(size))

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            chunk = os.read(self._incoming, size - len(data))
            if not chunk:
                raise EOFError
            data += chunk
        return data

    def _send(self, payload: bytes) -> None:
        data = framed(payload)
        while data:
            data = data[os.write(self._outgoing, data) :]


def _module(name: str, code: bytes) -> ModuleType:
    module = ModuleType(name)
    exec(marshal.loads(code), vars(module))
    return module
