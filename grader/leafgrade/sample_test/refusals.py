"""Refuses at home what the sandbox refuses in grading. It warns a student, and protects nobody."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any

from leafgrade.runtime.data_files import DataFiles
from leafgrade.runtime.environment import student_environment
from leafgrade.runtime.failures import STUDENT_FILE
from leafgrade.runtime.imports import ImportRule
from leafgrade.runtime.own_folders import SYSTEM_FOLDERS, is_inside, lend_own_folders

FILE_EVENTS = {"open", "os.mkdir", "os.remove", "os.rename", "os.listdir", "os.scandir"}
REFUSED_EVENTS = {
    "os.fork": "starting a process",
    "os.posix_spawn": "starting a process",
    "subprocess.Popen": "starting a process",
    "_winapi.CreateProcess": "starting a process",
    "socket.__new__": "the network",
}


def refuse_as_the_sandbox_does(rule: ImportRule, scratch: str, data: DataFiles) -> None:
    sys.meta_path.insert(0, _RuleForImportlib(rule))
    # Windows finds a package's libraries through PATH.
    kept = {*student_environment(scratch), "PATH"}
    for name in set(os.environ) - kept:
        del os.environ[name]

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in REFUSED_EVENTS and _is_for_the_student(sys._getframe(1)):
            raise PermissionError(f"grading does not allow {REFUSED_EVENTS[event]}")
        if event in FILE_EVENTS and isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.fsdecode(arguments[0])
            is_open_to_all = path == os.devnull or is_inside(path, scratch, *SYSTEM_FOLDERS)
            if not is_open_to_all and _is_for_the_student(sys._getframe(1)):
                raise PermissionError(f"grading cannot reach {path}")

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(audit)
    else:
        lend_own_folders(scratch, data)  # Python 3.7 cannot refuse, but it can hide them


def _is_for_the_student(frame: FrameType | None) -> bool:
    """Whether student code asked for it, other than by importing something."""
    while frame and not _is_importlib(frame):
        if frame.f_code.co_filename == STUDENT_FILE:
            return True
        frame = frame.f_back
    return False


def _is_importlib(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(("importlib", "_frozen_importlib"))


class _RuleForImportlib:
    """`importlib.import_module` goes around a file's `__import__`."""

    def __init__(self, rule: ImportRule) -> None:
        self._rule = rule

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        frame = sys._getframe(1)
        while frame.f_back and _is_importlib(frame):
            frame = frame.f_back
        if frame.f_code.co_filename == STUDENT_FILE:
            self._rule.check(name)
