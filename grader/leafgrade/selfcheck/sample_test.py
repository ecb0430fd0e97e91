"""What `python SampleTest.py --SRN <id>` does."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import textwrap
import warnings
from typing import Any, NoReturn

import numpy as np

from leafgrade.selfcheck.arguments import UsageError, defined_names, find_submission
from leafgrade.selfcheck.blame import blame
from leafgrade.selfcheck.comparison import complaint, differences, judge_of, shown
from leafgrade.selfcheck.display import Probes
from leafgrade.selfcheck.habits import habit_advisories
from leafgrade.selfcheck.loading import LoadError, Submission
from leafgrade.selfcheck.observation import plain
from leafgrade.selfcheck.old_numpy import lend_old_names, old_names_used
from leafgrade.selfcheck.watchdog import Watchdog

CONSOLE = sys.stdout
FULLY_SHOWN_FAILURES = 3


def say(text: str, indent: int = 0) -> None:
    """Print in whatever the console can encode."""
    encoding = CONSOLE.encoding or "ascii"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    print(textwrap.indent(text, " " * indent), file=CONSOLE, flush=True)


class SampleRun:
    """One file against one lab's sample tests."""

    def __init__(self, path: str, source: bytes, lab: dict[str, Any], probes: str) -> None:
        self.path = path
        self.source = source
        self.lab = lab
        self.probes = Probes(probes)
        self.watchdog = Watchdog(seconds=3 * lab["cpu_seconds"])
        self.failures = 0
        self.printed = False

    def run(self) -> bool:
        try:
            self._check_allowed_imports()
            self._load()
        except LoadError as error:
            say(f"{os.path.basename(self.path)} does not load, so it would get no marks.")
            say(self._located(error.message, error.line), 4)
            return False
        for number, test in enumerate(self.lab["tests"], 1):
            self._run_test(f"Test Case {number} for the function {test['name']}", test["cases"])
        for note in self._notes():
            say(f"Note: {note}")
        total = len(self.lab["tests"])
        say(f"\n{total - self.failures} of {total} test cases passed.")
        return not self.failures

    def _check_allowed_imports(self) -> None:
        sys.path.insert(0, os.path.dirname(self.path))
        for name in self.lab["packages"] + self.lab["given"]:
            try:
                with self.watchdog.guard(lambda _, name=name: say(f"{name} never loads.")):  # type: ignore[misc]
                    __import__(name)
            except Exception as error:
                mend = f"Put your solution to that lab beside this file, named {name}.py."
                if name in self.lab["packages"]:
                    mend = f"Install it with: python -m pip install {name}"
                raise UsageError(
                    f"This lab builds on {name} ({blame(error)[0]}).\n{mend}"
                ) from None

    def _never_loads(self, line: int | None) -> None:
        say(self._located("Loading the file never ends: an endless loop?", line))
        say('Move test code under `if __name__ == "__main__":`.')

    def _load(self) -> None:
        allowed = self.lab["packages"] + self.lab["given"]
        with self.watchdog.guard(self._never_loads) as printed:
            self.student = Submission(self.source, self.lab["needs"], allowed, skip_scratch=False)
        self.printed = bool(printed.text)

    def _run_test(self, heading: str, cases: list[dict[str, Any]]) -> None:
        with self.watchdog.guard(self._never_loads):
            self.student.reset()
        for case in cases:
            problems = self._problems(heading, case)
            if problems:
                self._report(heading, case, problems)
                return
        say(f"{heading} PASSED")

    def _problems(self, heading: str, case: dict[str, Any]) -> list[str]:
        def timed_out(line: int | None) -> None:
            self._report(heading, case, [self._located("It never ends: an endless loop?", line)])
            say("The remaining test cases were not run.")

        probe, inputs = getattr(self.probes.module, case["probe"]), _inputs(case)
        problems = []
        with self.watchdog.guard(timed_out) as printed:
            try:
                got = plain(probe(self.student.module, **inputs))
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                failure = self.student.needed_import(error) or LoadError(*blame(error)[:2])
                problems.append(self._located(failure.message, failure.line))
        problems = problems or self._wrong_values(case, got)
        self.printed = self.printed or bool(printed.text)
        if problems and printed.text and self.failures < FULLY_SHOWN_FAILURES:
            problems.append(_labelled("Your code printed: ", printed.text.rstrip()))
        return problems

    def _wrong_values(self, case: dict[str, Any], got: Any) -> list[str]:
        judge = judge_of(self.probes.module, case["probe"])
        if judge:
            wanted = complaint(judge, got, _inputs(case))
            wrong = [("result", wanted, shown(got))] if wanted else []
        else:
            wrong = differences(got, case["expected"], self.lab["tolerance"])
        return [
            f"{name}\n{_labelled('  expected ', expected)}\n{_labelled('  got      ', mine)}"
            for name, expected, mine in wrong[:2]
        ]

    def _report(self, heading: str, case: dict[str, Any], problems: list[str]) -> None:
        display = self.probes.display(case["probe"], _inputs(case))
        say(f"{heading} FAILED")
        say(f"Case: {display['title']}", 4)
        say("\n".join(problems), 4)
        say(textwrap.fill(f"Hint: {case['hint']}", 90), 4)
        if self.failures < FULLY_SHOWN_FAILURES:
            say("To see it yourself, paste this at the end of your file and run that:", 4)
            say(display["script"], 8)
        self.failures += 1

    def _located(self, message: str, line: int | None) -> str:
        lines = self.source.splitlines()
        if not line or line > len(lines):
            return message
        text = lines[line - 1].decode("utf-8", "replace").strip()
        return f"{message}\n  {os.path.basename(self.path)}, line {line}: {text}"

    def _notes(self) -> list[str]:
        return self.student.advisories + habit_advisories(self.printed, sorted(old_names_used))


def _labelled(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def _inputs(case: dict[str, Any]) -> dict[str, Any]:
    inputs: dict[str, Any] = eval(case["inputs"], {"np": np})
    return inputs


def check_file(labs: list[tuple[str, str]]) -> NoReturn:
    """Test the file named on the command line. A lab is its cases.json and probes.py, as text."""
    warnings.simplefilter("ignore")
    lend_old_names()
    status = 2
    try:
        path = find_submission(sys.argv[1:], sys.argv[0])
        with open(path, "rb") as file:
            source = file.read()
        # A checkout holds every lab: take the one whose skeleton the file is nearest to.
        names = defined_names(source.decode("latin-1"))
        choices = [(json.loads(cases), probes) for cases, probes in labs]
        lab, probes = min(choices, key=lambda pair: len(names ^ set(pair[0]["defines"])))
        status = 0 if SampleRun(path, source, lab, probes).run() else 1
    except (UsageError, OSError) as error:
        with contextlib.suppress(BrokenPipeError):
            say(str(error))
    os._exit(status)  # does not wait for threads that the student left running
