"""The untrusted side: loads one file, runs probes on it and reports what they saw.

Student code can rewrite anything here. That gains it nothing, as no answer is ever present.
"""

import contextlib
import importlib
import marshal
import os
import pickle
import shutil
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Sequence
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np
from msgspec.msgpack import encode

from leafgrade.runtime.cases import load_afresh, make_concessions, run_cases
from leafgrade.runtime.chance import pin_hash
from leafgrade.runtime.failures import CannotRun, student_place
from leafgrade.runtime.imports import STANDARD_FOLDERS, ImportRule
from leafgrade.runtime.limits import is_overfull
from leafgrade.runtime.loading import Loader, Skeleton
from leafgrade.runtime.process import Process
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import Piece, StudentCode
from leafgrade.sandbox.patching import Patcher
from leafgrade.sandbox.protocol import (
    HEADER,
    NUMBER,
    TIME_IS_UP,
    TOO_MUCH_ON_DISK,
    LabCode,
    Loaded,
    Reply,
    Request,
    StoppedAt,
    Trial,
    crash_of,
    framed,
)

# Imported once for all children. Editors add the numpy.core ones on their own.
COMMON_IMPORTS = "numpy.random numpy.core.shape_base numpy.core.fromnumeric pprint typing"
MOST_RUNAWAY_RECURSIONS = 2  # in a batch; each costs as much as a hundred cases


def forget_the_kit() -> None:
    """Leave only the standard library, and what is loaded already, to be imported."""
    sys.path[:] = STANDARD_FOLDERS
    for name in list(sys.modules):
        if name.startswith(("leafgrade", "msgspec", "landlockpy", "pyseccomp")):
            del sys.modules[name]


class Child:
    """Serves one submission over a pair of descriptors."""

    def __init__(self, packages: Sequence[str], earlier_labs: Sequence[str]) -> None:
        """Set up the interpreter that student code will find. A server forks after this."""
        warnings.simplefilter("ignore")
        for name in COMMON_IMPORTS.split():
            with contextlib.suppress(ImportError):
                importlib.import_module(name)
        self._rule = ImportRule(packages, earlier_labs)
        np.ones((300, 300)) @ np.ones((300, 300))  # BLAS claims its buffer before memory is limited
        self._process = Process()
        self._patcher: Patcher | None = None

    def serve(self, incoming: int, outgoing: int) -> NoReturn:
        self._incoming, self._outgoing = incoming, outgoing
        try:
            signal.signal(TIME_IS_UP, self._report_line_and_exit)
            # Says that we are ready. From here on, a crash counts as the student's.
            os.write(self._outgoing, NUMBER.pack(os.getpid()))
            lab_code, pieces, own_name, concessions = self._receive()
            code = StudentCode([Piece(*piece) for piece in pieces], own_name)
            self._send(encode(self._first_load(LabCode(*lab_code), code, concessions)))
            while True:
                for request in self._receive():
                    self._send(encode(self._answer(request)))
        finally:
            os._exit(1)

    def _first_load(self, lab_code: LabCode, code: StudentCode, concessions: Concessions) -> Loaded:
        self._probes = _module("probes", marshal.loads(lab_code.probes))
        self._earlier_labs = {name: marshal.loads(lab) for name, lab in lab_code.given.items()}
        make_concessions(concessions, self._process)
        try:
            student = Loader(code, Skeleton(*lab_code.skeleton), self._rule, concessions)
        except CannotRun as error:
            return Loaded(crash_of(error.failure))
        self._student, started = student, time.process_time()
        try:
            self._loaded_ahead: ModuleType | None = self._load()
        except CannotRun as error:
            return Loaded(crash_of(error.failure), has_scratch_code=bool(student.scratch_code))
        seconds = time.process_time() - started
        return Loaded(None, tuple(student.advisories), bool(student.scratch_code), seconds)

    def _load(self) -> ModuleType:
        return load_afresh(self._process, self._student, self._load_earlier_labs)

    def _load_earlier_labs(self) -> dict[str, ModuleType]:
        for name, code in self._earlier_labs.items():
            sys.modules[name] = _module(name, code)
            for value in vars(sys.modules[name]).values():
                if getattr(value, "__module__", None) == name:
                    pin_hash(value)
        return {name: sys.modules[name] for name in self._earlier_labs}

    def _answer(self, request: Request) -> Reply:
        try:
            if isinstance(request, bytes):
                return self._run(*pickle.loads(request))
            self._patcher = self._patcher or Patcher(self._unused_module(), self._probes)
            return self._patcher.run(Trial(*request))
        except CannotRun as error:
            return Reply([None], {0: crash_of(error.failure)})

    def _unused_module(self) -> ModuleType:
        student, self._loaded_ahead = self._loaded_ahead or self._load(), None
        return student

    def _run(self, cases: list[tuple[str, dict[str, Any]]], graded: bool) -> Reply:
        student = self._unused_module()
        values, crashes = [], {}
        runaways = 0
        for place, (value, failure) in enumerate(run_cases(student, self._probes, cases)):
            values.append(value)
            if failure:
                crashes[place] = crash_of(failure)
                runaways += failure.message.startswith(("MemoryError", "RecursionError"))
                if graded or runaways == MOST_RUNAWAY_RECURSIONS:
                    break
        # The grader checks this too, but only now and then, which a mark must not depend on.
        if is_overfull(self._process.scratch):
            with contextlib.suppress(OSError):
                for entry in os.scandir(self._process.scratch):
                    (shutil.rmtree if entry.is_dir() else os.unlink)(entry.path)
            return Reply([None], {0: TOO_MUCH_ON_DISK})
        caught = tuple(map(crash_of, self._student.caught_errors))
        return Reply(values, crashes, bool(self._process.console.text), caught)

    def _report_line_and_exit(self, _signal: int, frame: FrameType | None) -> None:
        self._send(encode(StoppedAt(*student_place(traceback.walk_stack(frame)))))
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


def _module(name: str, code: CodeType) -> ModuleType:
    module = ModuleType(name)
    exec(code, vars(module))
    return module
