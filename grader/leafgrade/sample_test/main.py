"""What `python SampleTest.py --SRN <id>` does. Student code runs in other processes."""

from __future__ import annotations

import contextlib
import json
import os
import sys
import textwrap
from typing import Any, NoReturn

from leafgrade.runtime import advisories
from leafgrade.runtime.measures import Measure
from leafgrade.runtime.second_tries import Concessions, Try, try_until_passed
from leafgrade.runtime.student_code import StudentCode
from leafgrade.runtime.which_lab import evident_lab, parts_defined
from leafgrade.sample_test.arguments import UsageError, find_submission, read_code, read_solution
from leafgrade.sample_test.lab_parts import LabParts
from leafgrade.sample_test.workers import WORKER_OPTION, Outcome, Workers

FULLY_SHOWN_FAILURES = 3
MOST_STOPS = 3  # such as endless loops
LAST_WORDS = "Other cases, with other numbers, decide your mark. Passing here does not promise it."


def say(text: str, indent: int = 0) -> None:
    """Print in whatever the console can encode."""
    encoding = sys.stdout.encoding or "ascii"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    print(textwrap.indent(text, " " * indent), flush=True)


class SampleRun:
    """One file against one lab's sample tests."""

    def __init__(self, path: str, code: StudentCode, lab: dict[str, Any], workers: Workers) -> None:
        self._name = os.path.basename(path)
        self._code = code
        self._lab = lab
        self._workers = workers
        self._failed: list[tuple[dict[str, Any], Outcome]] = []
        self._notes: list[str] = []

    def run(self) -> bool:
        tests = self._lab["tests"]
        passed = 0
        for number, test in enumerate(tests, 1):
            outcome = self._outcome(number - 1)
            if not outcome.loaded:
                say(f"{self._name} does not load, so it would get no marks.")
                say(self._what_happened(outcome), 4)
                return False
            verdict = "FAILED" if outcome.failure else "PASSED"
            say(f"Test Case {number} for the function {test['name']} {verdict}")
            if outcome.figure is not None:
                say(_figure_text(test, outcome), 4)
            if outcome.failure:
                self._explain(outcome)
                self._failed.append((test, outcome))
            else:
                passed += 1
            if sum(failed.ended_its_worker for _, failed in self._failed) == MOST_STOPS:
                say("The remaining test cases were not run.")
                break
        self._sum_up(passed, len(tests))
        return not self._failed

    def _outcome(self, test: int) -> Outcome:
        """That of the last try, which either passed or conceded most."""
        tries: list[tuple[Concessions, Outcome]] = []

        def run(concessions: Concessions, names: list[str]) -> Try:
            outcome = self._workers.run(test, concessions)
            tries.append((concessions, outcome))
            failures = dict.fromkeys(names, outcome.failure) if outcome.failure else {}
            return Try(failures, outcome.loaded, outcome.has_scratch_code)

        try_until_passed([str(test)], self._code, run)
        (_, first), (concessions, last) = tries[0], tries[-1]
        if last.failure and (last.failure == first.failure or (first.loaded and not last.loaded)):
            concessions, last = tries[0]
        self._notes += last.notes
        if last.failure:
            self._notes += advisories.for_shared_defaults(self._code)
        if not last.failure and first.failure:
            self._notes += advisories.for_concessions(concessions, first.failure.line, self._code)
        return last

    def _explain(self, outcome: Outcome) -> None:
        in_full = len(self._failed) < FULLY_SHOWN_FAILURES
        if outcome.figure is None:
            if outcome.title:
                say(f"Case: {outcome.title}", 4)
            say(self._what_happened(outcome), 4)
        if in_full and outcome.printed:
            say(_labelled("Your code printed: ", outcome.printed.rstrip()), 4)
        if outcome.hint:
            say(textwrap.fill(f"Hint: {outcome.hint}", 90), 4)
        if in_full and outcome.script:
            say("To see it yourself, paste this at the end of your file and run that:", 4)
            say(outcome.script, 8)

    def _what_happened(self, outcome: Outcome) -> str:
        assert outcome.failure
        if outcome.differences:
            return "\n".join(
                f"{name}\n{_labelled('  expected ', expected)}\n{_labelled('  got      ', got)}"
                for name, expected, got in outcome.differences[:2]
            )
        message, line = outcome.failure.message, outcome.failure.line
        if not (line and self._code.line(line)):
            return message
        piece, _ = self._code.locate(line)
        name = "" if piece.file else f"{self._name}, "
        return f"{message}\n  {name}{self._code.place(line)}: {self._code.line(line)}"

    def _sum_up(self, passed: int, total: int) -> None:
        for note in dict.fromkeys(self._notes):
            say(f"Note: {note}")
        if not evident_lab(self._code.text, {"this": self._lab["parts"]}, "this"):
            absent = sorted(set(self._lab["parts"]) - parts_defined(self._code.text))
            say(f"Note: Is this the right lab's file? It does not define {', '.join(absent[:3])}.")
        helpers = [piece.file for piece in self._code.pieces if piece.file and not piece.cell]
        if helpers:
            say(f"Note: Hand in {', '.join(helpers)} too, in the same folder or zip.")
        for folder in self._workers.folders_written():
            say(f"Note: As in grading, your code began in an empty folder. It wrote to {folder}")
        say(f"\n{passed} of {total} test cases passed.")
        lost = [
            (test["name"], _points_lost(test, it)) for test, it in self._failed if test["points"]
        ]
        if lost:
            most = sum(test["points"] for test in self._lab["tests"])
            at_least = "at least " if passed + len(self._failed) < total else ""
            points = sum(cost for _, cost in lost)
            say(f"This would lose {at_least}{points:g} of {most:g} points:")
            for name, cost in lost:
                say(f"{name} ({cost:g})", 4)
        say(LAST_WORDS)


def _points_lost(test: dict[str, Any], outcome: Outcome) -> float:
    share = Measure(*test["measure"]).share(outcome.figure) if test["measure"] else 0
    return float(test["points"] - round(test["points"] * share, 2))


def _figure_text(test: dict[str, Any], outcome: Outcome) -> str:
    earned = test["points"] - _points_lost(test, outcome)
    return (
        f"The {Measure(*test['measure']).title} is {outcome.figure:g}, "
        f"which would earn {earned:g} of {test['points']:g} points. Grading uses other data."
    )


def _labelled(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def check_file(labs: list[LabParts]) -> NoReturn:
    """Test the file named on the command line."""
    if sys.argv[1:2] == [WORKER_OPTION]:
        from leafgrade.sample_test.worker import serve

        serve(labs)
    status = 2
    try:
        path = find_submission(sys.argv[1:], sys.argv[0])
        solution = StudentCode.of(read_solution(path))
        # A checkout holds every lab: take the one of which the file defines most parts.
        defined, choices = parts_defined(solution.text), [json.loads(one.cases) for one in labs]
        lab = max(choices, key=lambda lab: (len(defined & set(lab["parts"])), -len(lab["parts"])))
        with contextlib.closing(Workers(path, choices.index(lab), bool(lab["data"]))) as workers:
            status = 0 if SampleRun(path, read_code(path, lab), lab, workers).run() else 1
    except (UsageError, OSError) as error:
        with contextlib.suppress(BrokenPipeError):
            say(str(error))
    except KeyboardInterrupt:
        status = 130
    sys.exit(status)
