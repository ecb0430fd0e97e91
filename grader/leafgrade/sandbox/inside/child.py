"""The untrusted side: loads one file, runs probes on it and reports what they saw.

Student code can rewrite anything here. That gains it nothing, as no answer is ever present.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import pickle
import shutil
import signal
import sys
import time
import traceback
import warnings
from types import CodeType, FrameType, ModuleType
from typing import Any, Callable, NoReturn

from leafgrade.runtime.cases import load_afresh, make_concessions, run_cases
from leafgrade.runtime.chance import pin_hash
from leafgrade.runtime.failures import CannotRun, Failure, student_place
from leafgrade.runtime.imports import Allowed, ImportRule
from leafgrade.runtime.limits import is_overfull
from leafgrade.runtime.loading import Loader, Skeleton
from leafgrade.runtime.process import Process
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import Piece, StudentCode
from leafgrade.sandbox.inside.messages import (
    NUMBER,
    OVERFULL,
    SAY_WHERE,
    Setup,
    Trial,
    receive,
    send,
)
from leafgrade.sandbox.inside.patching import Patcher

# Imported once for all children. Editors add the numpy.core ones on their own.
COMMON_IMPORTS = "numpy.random numpy.core.shape_base numpy.core.fromnumeric pprint typing"
MOST_RUNAWAY_RECURSIONS = 2  # in a batch; each costs as much as a hundred cases


def import_ahead(names: str = COMMON_IMPORTS) -> None:
    warnings.simplefilter("ignore")
    for name in names.split():
        with contextlib.suppress(ImportError):
            importlib.import_module(name)


class Child:
    """Serves one submission. Its replies have the fields of the records in `replies`."""

    def __init__(self, setup: Setup, encode: Callable[[Any], bytes]) -> None:
        """Set up the interpreter that student code will find. A server forks after this."""
        self._encode = encode
        self._rule = ImportRule(Allowed(*setup.allowed), list(setup.earlier_labs))
        self._skeleton = Skeleton(*setup.skeleton)
        self._probes_code = _compiled("probes", setup.probes)
        self._earlier_labs = {name: _compiled(name, s) for name, s in setup.earlier_labs.items()}
        self._process = Process(setup.data)
        self._patcher: Patcher | None = None

    def serve(self, pid: int, incoming: int, outgoing: int, places: int) -> NoReturn:
        """At the signal SAY_WHERE, it tells the descriptor `places` which line is running."""
        self._places = places
        try:
            signal.signal(SAY_WHERE, self._say_where)
            # Says that we are ready. From here on, a crash counts as the student's.
            os.write(outgoing, NUMBER.pack(pid))
            pieces, own_name, concessions = receive(incoming)
            code = StudentCode([Piece(*piece) for piece in pieces], own_name)
            send(outgoing, self._encode(self._first_load(code, frozenset(concessions))))
            while True:
                for request in receive(incoming):
                    send(outgoing, self._encode(self._answer(request)))
        finally:
            os._exit(1)

    def _first_load(self, code: StudentCode, concessions: Concessions) -> dict[str, Any]:
        self._probes = _module("probes", self._probes_code)
        make_concessions(concessions, self._process)
        try:
            student = Loader(code, self._skeleton, self._rule, concessions)
        except CannotRun as error:
            return {"failure": error.failure._asdict()}
        self._student, started = student, time.process_time()
        loaded: dict[str, Any] = {"has_scratch_code": bool(student.scratch_code)}
        try:
            self._loaded_ahead: ModuleType | None = self._load()
        except CannotRun as error:
            return dict(loaded, failure=error.failure._asdict())
        return dict(loaded, advisories=student.advisories, seconds=time.process_time() - started)

    def _load(self) -> ModuleType:
        return load_afresh(self._process, self._student, self._load_earlier_labs)

    def _load_earlier_labs(self) -> dict[str, ModuleType]:
        for name, code in self._earlier_labs.items():
            sys.modules[name] = _module(name, code)
            for value in vars(sys.modules[name]).values():
                if getattr(value, "__module__", None) == name:
                    pin_hash(value)
        return {name: sys.modules[name] for name in self._earlier_labs}

    def _answer(self, request: bytes | tuple[Any, ...]) -> dict[str, Any]:
        try:
            if isinstance(request, bytes):
                return self._run(*pickle.loads(request))
            if not self._patcher:
                self._patcher = Patcher(self._unused_module(), self._probes, self._rule.forbidden)
            return self._patcher.run(Trial(*request))
        except CannotRun as error:
            return _failed_at_once(error.failure)

    def _unused_module(self) -> ModuleType:
        student, self._loaded_ahead = self._loaded_ahead or self._load(), None
        return student

    def _run(self, cases: list[tuple[str, dict[str, Any]]], graded: bool) -> dict[str, Any]:
        student = self._unused_module()
        values, crashes = [], {}
        runaways = 0
        for place, (value, failure) in enumerate(run_cases(student, self._probes, cases)):
            values.append(value)
            if failure:
                crashes[place] = failure._asdict()
                runaways += failure.message.startswith(("MemoryError", "RecursionError"))
                if graded or runaways == MOST_RUNAWAY_RECURSIONS:
                    break
        # The grader checks this too, but only now and then, which a mark must not depend on.
        if is_overfull(self._process.scratch, self._process.data):
            with contextlib.suppress(OSError):
                for entry in os.scandir(self._process.scratch):
                    (shutil.rmtree if entry.is_dir() else os.unlink)(entry.path)
            return _failed_at_once(OVERFULL)
        return {
            "values": values,
            "crashes": crashes,
            "printed": bool(self._process.console.text),
            "caught": [failure._asdict() for failure in self._student.caught_errors],
        }

    def _say_where(self, _signal: int, frame: FrameType | None) -> None:
        try:
            line, function = student_place(traceback.walk_stack(frame))
            send(self._places, self._encode({"line": line, "function": function}))
        except Exception:
            pass  # it would be raised in the student's code


def _failed_at_once(failure: Failure) -> dict[str, Any]:
    return {"values": [None], "crashes": {0: failure._asdict()}}


def _compiled(name: str, source: str) -> CodeType:
    return compile(source, f"{name}.py", "exec", dont_inherit=True)


def _module(name: str, code: CodeType) -> ModuleType:
    module = ModuleType(name)
    exec(code, vars(module))
    return module
