"""Grades the files that need other versions than the grader's, wherever those can be had."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import MachineFault, UserError
from leafgrade.grading.grader import Watch, grade_all
from leafgrade.grading.versions import has_versions, is_older
from leafgrade.model import Interpreter, Result, Rules, Sandbox
from leafgrade.notes import Note
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import SandboxChoice, interpreter_of, lacking_in_wasm
from leafgrade.sandbox.python_process import interpreter_at


class Waiting(NamedTuple):
    code: StudentCode
    result: Result  # with a version needed


class Elsewhere:
    def __init__(
        self, lab: LoadedLab, rules: Rules, choice: SandboxChoice, pythons: Sequence[Interpreter]
    ) -> None:
        self._lab, self._rules, self._choice, self._pythons = lab, rules, choice, pythons
        self.notices: list[Note] = []

    def results(
        self,
        first: Sandbox,
        files: Mapping[str, Waiting],
        jobs: int,
        watch: Watch = lambda results, _total: results,
    ) -> Iterator[tuple[str, Result]]:
        """By tag, for those that need no longer wait after `first` has graded them."""
        waiting = dict(files)
        for sandbox in self._choice.further(first, self._pythons):
            due = [(tag, f.code) for tag, f in waiting.items() if self._suits(sandbox, f.result)]
            if not due:
                continue
            try:
                ready = self._ready(sandbox)
                results = grade_all(self._lab, self._rules, ready, jobs, due)
                for tag, result in watch(results, len(due)):
                    if result.machine_fault:
                        raise MachineFault(result.machine_fault)
                    if _settles(result, waiting[tag].result):
                        del waiting[tag]
                        yield tag, result
            except UserError as error:
                python = interpreter_of(sandbox).python
                self.notices.append(Note("python-not-used", python, text=str(error).rstrip(".")))

    def _suits(self, sandbox: Sandbox, result: Result) -> bool:
        if sandbox.kind == "wasm" and lacking_in_wasm(self._lab.declared.packages):
            return False
        if result.versions:
            return has_versions(interpreter_of(sandbox), result.versions)
        return sandbox.kind != "wasm"  # a module or threads, which any real Python may have

    def _ready(self, sandbox: Sandbox) -> Sandbox:
        packages = self._lab.declared.packages
        if sandbox.interpreter:  # it may have changed or gone since it was added
            path = Path(os.fsdecode(sandbox.interpreter.path))
            sandbox = Sandbox(sandbox.kind, interpreter_at(path, packages))
        return self._choice.ready(sandbox, packages)


def _settles(new: Result, old: Result) -> bool:
    """Whether `new` can stand: no topic is newly lost, and no error may be due to its Python."""
    if new.version_needed or not set(old.earned) <= set(new.earned):
        return False
    if not is_older(interpreter_of(new.sandbox), interpreter_of(old.sandbox)):
        return True
    # An old Python lacks more than we can list, such as `dict | dict`, so any error may be that.
    explained = {topic for cause in new.causes for topic in cause.topics}
    errors = {topic for topic in new.lost if new.verdicts[topic] != "wrong"}
    return not new.load_failure and errors <= explained
