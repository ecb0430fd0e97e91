"""Starts the processes that run student code, one for each set of concessions."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from typing import NamedTuple, Sequence

from leafgrade.runtime.data_files import DATA_FOLDER
from leafgrade.runtime.environment import student_environment
from leafgrade.runtime.failures import Failure
from leafgrade.runtime.second_tries import Concessions
from leafgrade.sample_test.arguments import UsageError

WORKER_OPTION = "--worker"
GREETING = "The worker has started."


class Outcome(NamedTuple):
    """What a worker says of one test, and of the case that failed in it."""

    failure: Failure | None = None
    loaded: bool = True
    has_scratch_code: bool = False
    notes: Sequence[str] = ()
    title: str = ""
    hint: str = ""
    script: str = ""
    printed: str = ""
    differences: Sequence[Sequence[str]] = ()  # name, expected and got
    figure: float | None = None  # of a test that is marked by a measure

    @property
    def ended_its_worker(self) -> bool:
        return self.failure is not None and self.failure.verdict not in ("wrong", "error")


class Workers:
    """A worker is this script again. It reads a test's number, and answers with a line of JSON."""

    def __init__(self, path: str, lab: int, has_data: bool) -> None:
        self._ours = {DATA_FOLDER} if has_data else set()
        self._command = [sys.executable, os.path.abspath(sys.argv[0]), WORKER_OPTION]
        self._job = {"path": os.path.abspath(path), "lab": lab}
        self._running: dict[Concessions, subprocess.Popen[bytes]] = {}
        self._unloadable: dict[Concessions, Outcome] = {}
        self._folders: list[str] = []

    def run(self, test: int, concessions: Concessions) -> Outcome:
        if concessions in self._unloadable:
            return self._unloadable[concessions]
        worker = self._running.get(concessions) or self._start(concessions)
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(b"%d\n" % test)
            failure, *rest = json.loads(worker.stdout.readline())
            outcome = Outcome(failure and Failure(*failure), *rest)
        except (OSError, ValueError):
            outcome = Outcome(Failure("stopped", "Python crashed, hung or was told to exit."))
        if outcome.ended_its_worker:
            _end(self._running.pop(concessions))
        if not outcome.loaded:
            self._unloadable[concessions] = outcome
        return outcome

    def folders_written(self) -> list[str]:
        """The last of the scratch folders that holds anything, if any does."""
        return [folder for folder in self._folders if set(os.listdir(folder)) - self._ours][-1:]

    def close(self) -> None:
        for worker in self._running.values():
            _end(worker)
        for folder in set(self._folders).difference(self.folders_written()):
            shutil.rmtree(folder, ignore_errors=True)

    def _start(self, concessions: Concessions) -> subprocess.Popen[bytes]:
        scratch = os.path.realpath(tempfile.mkdtemp(prefix="SampleTest-"))
        self._folders.append(scratch)
        # It must find the packages that we would, though its home and its folder are others.
        job = {**self._job, "concessions": list(concessions), "imports": _import_folders()}
        worker = self._running[concessions] = subprocess.Popen(
            [*self._command, json.dumps(job)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            cwd=scratch,
            env={**os.environ, **student_environment(scratch)},
        )
        assert worker.stdout
        # Python's own start-up files may print something first.
        started = any(GREETING.encode() in line for line in worker.stdout)
        answer = worker.stdout.readline() if started else b""
        problem = json.loads(answer) if answer else "Python could not start the tests."
        if problem:
            raise UsageError(problem)
        return worker


def _import_folders() -> list[str]:
    """Without the script's own, where a student's `random.py` could hide the real one."""
    own = os.path.dirname(os.path.abspath(sys.argv[0]))
    return [folder for folder in map(os.path.abspath, sys.path) if folder != own]


def _end(worker: subprocess.Popen[bytes]) -> None:
    worker.kill()
    with contextlib.suppress(OSError):
        worker.communicate()
