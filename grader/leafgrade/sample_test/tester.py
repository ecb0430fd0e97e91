"""Runs one sample test at a time on the student's file, and judges what it gives."""

from __future__ import annotations

import os
from typing import Any, Callable

import numpy as np

from leafgrade.runtime import advisories
from leafgrade.runtime.cases import load_afresh, make_concessions, run_cases
from leafgrade.runtime.comparison import complaint, differences, judge_of, shown
from leafgrade.runtime.display import Probes
from leafgrade.runtime.failures import CannotRun, Failure
from leafgrade.runtime.imports import ImportRule
from leafgrade.runtime.loading import Loader, Skeleton
from leafgrade.runtime.process import Process
from leafgrade.runtime.second_tries import Concessions
from leafgrade.sample_test.arguments import read_code
from leafgrade.sample_test.earlier_labs import EarlierLabs
from leafgrade.sample_test.refusals import refuse_as_the_sandbox_does
from leafgrade.sample_test.watchdog import Watchdog
from leafgrade.sample_test.workers import Outcome

NEAR_THE_LIMIT = 0.4  # of a topic's time


class Tester:
    def __init__(
        self,
        path: str,
        lab: dict[str, Any],
        probes: str,
        concessions: Concessions,
        reply: Callable[[Outcome], None],
    ) -> None:
        """`reply` is for the watchdog, which must speak while student code is still running."""
        self._code = read_code(path, lab)
        self._lab = lab
        self._concessions = concessions
        self._rule = ImportRule(lab["packages"], list(lab["given"]))
        self._probes = Probes(probes)
        self._earlier = EarlierLabs(
            os.path.dirname(path), lab["given"], self._code.text, concessions
        )
        self._process = Process()
        self._loader: Loader | None = None
        self._case: dict[str, Any] | None = None
        make_concessions(concessions, self._process)
        refuse_as_the_sandbox_does(self._rule, self._process.scratch)
        self._watchdog = Watchdog(
            lab["cpu_seconds"],
            lab["memory_mb"],
            self._process.scratch,
            lambda failure: reply(self._outcome(failure)),
        )

    def run(self, test: dict[str, Any]) -> Outcome:
        self._case = None
        self._process.console.text = ""
        cases = [(case["probe"], _inputs(case)) for case in test["cases"]]
        try:
            with self._watchdog.watching():
                if not self._loader:
                    skeleton = Skeleton(*self._lab["skeleton"])
                    self._loader = Loader(self._code, skeleton, self._rule, self._concessions)
                student = load_afresh(self._process, self._loader, self._earlier.load)
        except CannotRun as error:
            return self._outcome(error.failure)
        results = run_cases(student, self._probes.module, cases)
        seconds = 0.0
        for case in test["cases"]:
            self._case = case  # for the watchdog's report
            with self._watchdog.watching(seconds):
                got, failure = next(results)
            seconds = self._watchdog.seconds
            wrong = [] if failure else self._differences(case, got)
            if failure or wrong:
                return self._outcome(failure or Failure("wrong"))._replace(differences=wrong)
        return self._passed(test, seconds)

    def _passed(self, test: dict[str, Any], seconds: float) -> Outcome:
        outcome = self._outcome(self._watchdog.over_a_limit())
        limit = self._lab["cpu_seconds"]
        if seconds > NEAR_THE_LIMIT * limit and not self._process.console.text:
            note = (
                f"{test['name']} took {seconds:.1f} s of CPU time. Grading allows {limit:g} s, "
                "perhaps on a slower machine."
            )
            return outcome._replace(notes=[*outcome.notes, note])
        return outcome

    def _differences(self, case: dict[str, Any], got: Any) -> list[tuple[str, str, str]]:
        judge = judge_of(self._probes.module, case["probe"])
        if not judge:
            return differences(got, case["expected"], self._lab["tolerance"])
        wanted = complaint(judge, got, _inputs(case))
        return [("result", wanted, shown(got))] if wanted else []

    def _outcome(self, failure: Failure | None) -> Outcome:
        loader, case, printed = self._loader, self._case, self._process.console.text
        notes = list(loader.advisories) if loader else []
        if printed:
            notes.append(advisories.PRINTS)
        has_scratch_code = bool(loader and loader.scratch_code)
        outcome = Outcome(
            failure,
            loaded=bool(case) or not failure,
            has_scratch_code=has_scratch_code or self._earlier.have_scratch_code,
            notes=notes,
        )
        if not (failure and case):
            return outcome
        display = self._probes.display(case["probe"], _inputs(case))
        return outcome._replace(
            title=display["title"], hint=case["hint"], script=display["script"], printed=printed
        )


def _inputs(case: dict[str, Any]) -> dict[str, Any]:
    inputs: dict[str, Any] = eval(case["inputs"], {"np": np})
    return inputs
